package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;
import static dev.sinter.x64.machine.MachineFunction.THIRD;
import static dev.sinter.x64.select.Operands.ALL_BITS;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.rules.Selection;
import dev.sinter.rules.SelectionMatcher;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.expand.Expander;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Selection} that builds. An operand stays a promise until an instruction takes it, and only then
 * becomes a register, or memory if the instruction allows that.
 */
final class Builder extends Values {
    private static final SelectionMatcher RULES = SelectionRules.load();

    // An operand is one of these kinds, below the number of a register, a value, a constant or a sum.
    private static final int REGISTER = 0;
    private static final int VALUE = 1;
    private static final int SOLE_VALUE = 2;
    private static final int CONSTANT = 3;
    private static final int SUM = 4;
    private static final int KIND_BITS = 3;

    /** How far a condition or an address is taken apart, since each of its users does that again. */
    private static final int MAX_DEPTH = 4;

    private final Draft draft;
    private final MachineFunction code;
    private final ConstantPlacer placer;
    private final List<Constant> constants = new ArrayList<>();
    private final List<Sum> sums = new ArrayList<>();
    private int offered;
    private int depth;

    /** The row that last took an address. */
    private int lastAccess;

    Builder(Body body, boolean hasAllFacts, Draft draft, ConstantPlacer placer) {
        super(body, hasAllFacts);
        this.draft = draft;
        this.code = draft.code();
        this.placer = placer;
    }

    @Override
    protected void moveTo(int instruction) {
        super.moveTo(instruction);
        constants.clear();
        sums.clear();
        code.setCurrentLocation(body.location(instruction));
    }

    /** Makes the root's code if a rule matches. */
    boolean applyRules() {
        boolean matches = RULES.emit(this, root());
        if (matches && body.type(root()) != ValueType.VOID) {
            define(offered);
        }
        return matches;
    }

    /** Makes an operand the root's value. */
    void define(int operand) {
        int target = Draft.registerOf(root());
        int source = register(operand, demandOf(root()));
        int last = code.count() - 1;
        if (kind(operand) == REGISTER && draft.isTemporary(source) && code.operand(last, RESULT) == source) {
            code.setOperand(last, RESULT, target);
        } else if (Registers.isPhysical(source) || draft.classOf(source) == draft.classOf(target)) {
            code.addCopy(target, source);
        } else {
            code.add(Instruction.VMOVUPS, 0, target, source, NONE);
        }
    }

    @Override
    public boolean offer(int rule, int result) {
        offered = result;
        return true;
    }

    // Operands.

    private static int operandOf(int kind, int number) {
        return number << KIND_BITS | kind;
    }

    private static int kind(int operand) {
        return operand & (1 << KIND_BITS) - 1;
    }

    private static int number(int operand) {
        return operand >> KIND_BITS;
    }

    static int inRegister(int register) {
        return operandOf(REGISTER, register);
    }

    @Override
    public int value(int value, boolean isSole) {
        Opcode opcode = body.opcode(value);
        if (!opcode.has(Traits.CONSTANT) || opcode == Opcode.INSTANCE_CONSTANT) {
            return operandOf(isSole ? SOLE_VALUE : VALUE, value);
        }
        return opcode == Opcode.INSTANCE ? inRegister(Registers.INSTANCE) : constant(Constant.of(body, value));
    }

    @Override
    public int constant(int type, long low, long high) {
        return constant(Constant.literal(type, low, high));
    }

    int constant(Constant constant) {
        constants.add(constant);
        return operandOf(CONSTANT, constants.size() - 1);
    }

    /** A register with an operand that is no address, right in the bits that will be read. It may be r15. */
    int register(int operand, long bits) {
        return switch (kind(operand)) {
            case REGISTER -> number(operand);
            case VALUE, SOLE_VALUE -> demand(number(operand), bits);
            case CONSTANT -> placer.register(constants.get(number(operand)), body.block(root()));
            default -> NONE;
        };
    }

    int virtualRegister(int operand, long bits) {
        int register = register(operand, bits);
        return Registers.isPhysical(register) ? number(copyOf(register)) : register;
    }

    /** An operand with what a physical register has now. */
    int copyOf(int physical) {
        int copy = draft.temporary(draft.classOf(physical));
        code.addCopy(copy, physical);
        return inRegister(copy);
    }

    void copyTo(int physical, int operand, long bits) {
        if (kind(operand) == CONSTANT) {
            placer.make(constants.get(number(operand)), physical);
        } else {
            code.addCopy(physical, register(operand, bits));
        }
    }

    // Addresses.

    @Override
    public int address(int base, int index, long shift, long displacement) {
        return address(new Sum(base, index, (int) shift, displacement));
    }

    private int address(Sum sum) {
        sums.add(sum);
        return operandOf(SUM, sums.size() - 1);
    }

    @Override
    public int access(int access) {
        int instance = inRegister(Registers.INSTANCE);
        if (isField(access)) {
            return address(instance, ABSENT, 0, body.immediate(access));
        }
        int base = Immediates.memory(body.extra(access)) == Expander.AT_INSTANCE ? instance : ABSENT;
        Sum sum = new Sum(base, operandOf(VALUE, body.operand(access, 0)), 0, body.immediate(access));
        for (int step = 0; step < MAX_DEPTH; step++) {
            Sum part = split(sum.index());
            Sum wider = part == null ? null : sum.withIndex(part);
            if (wider == null) {
                part = split(sum.base());
                wider = part == null ? null : sum.withBase(part);
            }
            if (wider == null) {
                break;
            }
            sum = wider;
        }
        return address(sum);
    }

    /** What the address rules make of a summand, or null. */
    private @Nullable Sum split(int summand) {
        if (kind(summand) != VALUE && kind(summand) != SOLE_VALUE) {
            return null;
        }
        int outer = subject;
        subject = number(summand);
        Sum sum = RULES.address(this, subject) ? sums.get(number(offered)) : null;
        // A sum from another block may have been lifted out of a loop.
        boolean isDistant = body.block(subject) != body.block(root());
        subject = outer;
        return sum != null && isDistant && sum.base() != ABSENT && sum.index() != ABSENT ? null : sum;
    }

    private int summand(int operand, long bits) {
        return register(kind(operand) == VALUE ? value(number(operand), false) : operand, bits);
    }

    // Conditions.

    @Override
    public int test(int condition, int lastInstruction) {
        return condition;
    }

    @Override
    public int negation(int condition) {
        return Condition.ofOrdinal(condition).negated().ordinal();
    }

    @Override
    public int truth(int value, boolean isSole) {
        boolean isOwn = value == subject || (useCount(value) == 1 && body.block(value) == body.block(subject));
        boolean isOpen = depth < MAX_DEPTH && (isOwn || isComparison(body.opcode(value)));
        int outer = subject;
        boolean wasExclusive = isExclusive;
        subject = value;
        isExclusive &= isOwn && isSole;
        depth++;
        if (!isOpen || !RULES.condition(this, value)) {
            add(Instruction.CMP_IMMEDIATE, Integer.BYTES, value(value, true), ABSENT, 0);
            offered = Condition.NE.ordinal();
        }
        depth--;
        subject = outer;
        isExclusive = wasExclusive;
        return offered;
    }

    private static boolean isComparison(Opcode opcode) {
        return opcode.compareTo(Opcode.I32_EQZ) >= 0 && opcode.compareTo(Opcode.F64_GE) <= 0;
    }

    // Instructions.

    /** Adds an instruction with no condition, and gives its result. */
    int add(Instruction instruction, int size, int a, int b, long immediate) {
        return instruction(instruction.ordinal(), size, a, b, ABSENT, immediate, ABSENT);
    }

    @Override
    public int instruction(int ordinal, int size, int a, int b, int c, long immediate, int condition) {
        Instruction instruction = Instruction.ofOrdinal(ordinal);
        if (instruction.has(Trait.CONDITIONAL)) {
            return conditional(instruction, size, a, b, immediate, Condition.ofOrdinal(condition));
        }
        if (instruction.has(Trait.READS_RCX)) {
            copyTo(Registers.RCX, b, Operands.countBits(size));
            return place(instruction, size, a, ABSENT, ABSENT, immediate);
        }
        int rm = instruction.form().rm();
        if (rm == RESULT || rm == NONE || instruction.has(Trait.STORES | Trait.MEMORY_ONLY)) {
            return place(instruction, size, a, b, c, immediate);
        }
        int bytes = instruction.memoryBytes(size);
        if (isMemory(rm == FIRST ? a : b, bytes)) {
            return fuse(instruction, size, a, b, c, immediate);
        }
        if (instruction.has(Trait.COMMUTES) && isMemory(rm == FIRST ? b : a, bytes)) {
            return fuse(instruction, size, b, a, c, immediate);
        }
        if (instruction == Instruction.CMP && isMemory(a, bytes)) {
            return fuse(Instruction.CMP_MEMORY, size, a, b, c, immediate);
        }
        if (instruction == Instruction.CMP_IMMEDIATE && immediate == 0) {
            // This sets the same flags, and is shorter.
            int tested = inRegister(register(a, Operands.lowBytes(size)));
            return place(Instruction.TEST, size, tested, tested, ABSENT, 0);
        }
        return place(instruction, size, a, b, c, immediate);
    }

    private int conditional(Instruction instruction, int size, int a, int b, long immediate, Condition condition) {
        if (instruction == Instruction.CMOV && condition == Condition.E_AND_NP) {
            return conditional(instruction, size, b, a, 0, Condition.NE_OR_P);
        }
        if (instruction == Instruction.CMOV && condition == Condition.NE_OR_P) {
            return conditional(
                    instruction, size, conditional(instruction, size, a, b, 0, Condition.NE), b, 0, Condition.P);
        }
        int result = place(instruction, size, a, b, ABSENT, immediate);
        code.setCondition(code.count() - 1, condition);
        return result;
    }

    /** Whether an operand is best read from memory, by an instruction that would read this many bytes there. */
    private boolean isMemory(int operand, int bytes) {
        return switch (kind(operand)) {
            case SUM -> true;
            case SOLE_VALUE -> canFuse(number(operand), bytes);
            case CONSTANT -> bytes != 0 && placer.staysInPool(constants.get(number(operand)), body.block(root()));
            default -> false;
        };
    }

    /** Adds an instruction that reads its r/m operand from memory. */
    private int fuse(Instruction instruction, int size, int a, int b, int c, long immediate) {
        boolean isFirst = instruction.form().rm() == FIRST;
        int operand = isFirst ? a : b;
        boolean isLoad = kind(operand) == SOLE_VALUE;
        int memory = isLoad ? access(number(operand)) : kind(operand) == SUM ? operand : ABSENT;
        int result = place(instruction, size, isFirst ? memory : a, isFirst ? b : memory, c, immediate);
        if (memory == ABSENT) {
            placer.setAddress(code.count() - 1, constants.get(number(operand)));
        }
        return isLoad ? absorb(number(operand), result) : result;
    }

    /** A fault names the function that had the load, which may have been inlined into that of its user. */
    @Override
    public int absorb(int load, int result) {
        markAbsorbed(load);
        code.setLocation(lastAccess, body.location(load));
        return result;
    }

    /** Adds an instruction whose operands are registers, apart from any sum. */
    private int place(Instruction instruction, int size, int a, int b, int c, long immediate) {
        int memory = kind(a) == SUM ? a : kind(b) == SUM ? b : ABSENT;
        boolean stores = memory != ABSENT && instruction.form().rm() == RESULT;
        long firstBits = Operands.bitsRead(instruction, size, FIRST, immediate);
        int first = instruction.form().isTied() ? virtualRegister(a, firstBits) : register(stores ? b : a, firstBits);
        int second =
                stores || b == ABSENT ? NONE : register(b, Operands.bitsRead(instruction, size, SECOND, immediate));
        int third = register(c, ALL_BITS);
        Sum sum = memory == ABSENT ? null : sums.get(number(memory));
        long addressBits = instruction == Instruction.LEA ? Operands.lowBytes(size) : ALL_BITS;
        int base = sum == null ? NONE : summand(sum.base(), addressBits);
        int index = sum == null ? NONE : summand(sum.index(), addressBits);

        RegisterClass resultClass = stores ? null : Operands.resultClass(instruction);
        int result = resultClass == null ? NONE : draft.temporary(resultClass);
        int at = code.add(instruction, size, result, first, second);
        code.setOperand(at, THIRD, third);
        code.setImmediate(at, immediate);
        lastAccess = sum == null ? lastAccess : at;
        if (sum != null && base == NONE && sum.shift() == 0) {
            code.setAddress(at, index, NONE, 0, Math.toIntExact(sum.displacement()));
        } else if (sum != null) {
            code.setAddress(at, base, index, index == NONE ? 0 : sum.shift(), Math.toIntExact(sum.displacement()));
        }
        return result == NONE ? ABSENT : inRegister(result);
    }
}
