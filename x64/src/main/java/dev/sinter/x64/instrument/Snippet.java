package dev.sinter.x64.instrument;

import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pass's own instructions for one place. They write nothing but scratch registers, counters and the flags, touch no
 * memory but counters, and run straight through; so whatever they are, the program goes on as it would have.
 */
public final class Snippet {
    private static final int NONE = MachineFunction.NONE;
    private static final Pattern NAME = Pattern.compile("(?:(set|cmov)([a-z]+)|([a-z0-9 ]+))(?:\\.(8|16|32|64))?");

    private final Place place;
    private final MachineFunction code = new MachineFunction(0);
    private final BitSet isWritten = new BitSet();
    private boolean hasOwnFlags;
    private long reads;

    public Snippet(Place place) {
        this.place = place;
    }

    public Argument.InRegister scratch(RegisterClass registerClass) {
        return new Argument.InRegister(code.addRegister(registerClass));
    }

    /** The counter that a register's low bits choose among {@code length}, which is a power of two. */
    public Argument.Counter element(Argument.Counter first, int length, Argument index) {
        if (Integer.bitCount(length) != 1) {
            throw place.refusal("a register can choose only among a power of two of counters, and there are " + length);
        }
        Argument.InRegister offset = scratch(RegisterClass.INTEGER);
        Argument.InRegister address = scratch(RegisterClass.INTEGER);
        add("mov.32", List.of(offset, index));
        add("and.32", List.of(offset, new Argument.Constant(length - 1)));
        add("lea.64", List.of(address, first));
        add("lea.64", List.of(address, new Argument.Address(address.register(), offset.register(), 3, 0)));
        return new Argument.Counter(address.register(), 0);
    }

    /** The name has the width after a full stop, if the instruction has several. */
    public void add(String name, List<Argument> operands) {
        Matcher parts = NAME.matcher(name);
        List<Instruction> rows =
                parts.matches() ? Mnemonics.insertable(parts.group(parts.group(1) != null ? 1 : 3)) : List.of();
        if (rows.isEmpty()) {
            throw place.refusal(
                    "'" + name + "' is unknown, or could jump, trap or write a register that it does not name");
        }
        int size = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)) / Byte.SIZE;
        for (Instruction row : rows) {
            if (hasSize(row, size) && fits(row, size, operands)) {
                check(name, row, operands);
                append(row, size, row.has(Trait.CONDITIONAL) ? condition(parts.group(2)) : Condition.O, operands);
                return;
            }
        }
        throw place.refusal("no form of '" + name + "' takes these operands"
                + (size == 0 && !hasSize(rows.getFirst(), 0) ? "; give its width, as in '" + name + ".64'" : ""));
    }

    private Condition condition(@Nullable String suffix) {
        for (Condition condition : Condition.values()) {
            if (Mnemonics.suffix(condition).equals(suffix)) {
                return condition;
            }
        }
        throw place.refusal("the conditions are o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le and g");
    }

    private static boolean hasSize(Instruction row, int size) {
        if (!row.has(Trait.SIZED) && row != Instruction.MOVE_IMMEDIATE) {
            return size == 0;
        }
        return size >= Integer.BYTES || (size > 0 && row.has(Trait.BYTE_FORM));
    }

    private boolean fits(Instruction row, int size, List<Argument> operands) {
        int[] slots = Mnemonics.slots(row);
        boolean hasImmediate = row.has(Trait.IMM8 | Trait.IMM32) || row == Instruction.MOVE_IMMEDIATE;
        if (operands.size() != slots.length + (hasImmediate ? 1 : 0)) {
            return false;
        }
        for (int i = 0; i < slots.length; i++) {
            if (!fits(row, size, slots[i], operands.get(i))) {
                return false;
            }
        }
        return !hasImmediate || (operands.getLast() instanceof Argument.Constant(long bits) && holds(row, size, bits));
    }

    private boolean fits(Instruction row, int size, int slot, Argument operand) {
        boolean mayBeMemory = slot == row.form().rm() && !row.encoding().isEmpty();
        return switch (operand) {
            case Argument.Constant _ -> false;
            case Argument.InRegister(int register) ->
                !(mayBeMemory && row.has(Trait.MEMORY_ONLY)) && isVector(register) == row.takesVector(slot);
            case Argument.Address _, Argument.Counter _ ->
                mayBeMemory && (row == Instruction.LEA || (row.memoryBytes(size) > 0 && row.memoryBytes(size) <= 8));
        };
    }

    private boolean isVector(int register) {
        return Registers.isVirtual(register)
                ? code.registerClass(register) != RegisterClass.INTEGER
                : register >= Registers.XMM0;
    }

    /** An immediate as wide as the operation may be signed or not; a narrower one is extended by its sign. */
    private static boolean holds(Instruction row, int size, long value) {
        if (size == Long.BYTES && !row.has(Trait.IMM8)) {
            return row == Instruction.MOVE_IMMEDIATE || value == (int) value;
        }
        int bits = Byte.SIZE * (row.has(Trait.IMM8) ? 1 : size);
        return value >>> bits == 0 || value >> (bits - 1) == -1;
    }

    private void check(String name, Instruction row, List<Argument> operands) {
        int[] slots = Mnemonics.slots(row);
        for (int i = 0; i < slots.length; i++) {
            if (operands.get(i) instanceof Argument.Address && row != Instruction.LEA) {
                throw place.refusal("'" + name + "' would touch the program's memory; only lea takes an address");
            }
            if (operands.get(i) instanceof Argument.InRegister(int register)) {
                boolean isResult = slots[i] == MachineFunction.RESULT;
                if (isResult && !Registers.isVirtual(register)) {
                    throw place.refusal("'" + name + "' would overwrite " + Registers.name(register)
                            + "; write to a scratch register");
                }
                if ((!isResult || row.form().isTied()) && Registers.isVirtual(register) && !isWritten.get(register)) {
                    throw place.refusal("'" + name + "' reads a scratch register before anything is written to it");
                }
            }
        }
        boolean readsFlags = row.has(Trait.CONDITIONAL | Trait.READS_FLAGS);
        if (readsFlags && !hasOwnFlags && (place.live() & LiveRegisters.FLAGS) == 0) {
            throw place.refusal("'" + name + "' reads the flags, which hold no value there");
        }
    }

    private void append(Instruction row, int size, Condition condition, List<Argument> operands) {
        int at = code.add(row, size);
        code.setCondition(at, condition);
        int[] slots = Mnemonics.slots(row);
        for (int i = 0; i < operands.size(); i++) {
            switch (operands.get(i)) {
                case Argument.Constant(long bits) ->
                    code.setImmediate(at, size == Integer.BYTES ? Integer.toUnsignedLong((int) bits) : bits);
                case Argument.InRegister(int register) -> code.setOperand(at, slots[i], register);
                case Argument.Counter(int base, int displacement) -> code.setAddress(at, base, NONE, 0, displacement);
                case Argument.Address(int base, int index, int scale, int displacement) ->
                    code.setAddress(at, base, index, scale, displacement);
            }
        }
        reads |= LiveRegisters.reads(code, at) & ~(hasOwnFlags ? LiveRegisters.FLAGS : 0);
        hasOwnFlags |= row.has(Trait.WRITES_FLAGS);
        if (code.operand(at, MachineFunction.RESULT) != NONE) {
            isWritten.set(code.operand(at, MachineFunction.RESULT));
        }
    }

    Insertion finish() {
        for (RegisterClass registerClass : List.of(RegisterClass.INTEGER, RegisterClass.VECTOR)) {
            int available = Long.bitCount(LiveRegisters.of(registerClass.registers()) & ~place.reserved() & ~reads);
            int wanted = 0;
            for (int register = Registers.FIRST_VIRTUAL; register < code.registerCount(); register++) {
                wanted += code.registerClass(register) == registerClass ? 1 : 0;
            }
            if (wanted > available) {
                throw place.refusal("it needs " + wanted + " scratch registers of one kind, and " + available
                        + " can be had besides those that it reads");
            }
        }
        return new Insertion.Code(code, reads);
    }
}
