package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.prover.Sampler;
import dev.sinter.prover.processor.Flags;
import dev.sinter.prover.processor.Outcome;
import dev.sinter.prover.processor.Processor;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Formula;
import dev.sinter.rules.typed.Target.Property;
import dev.sinter.rules.typed.Target.Signature;
import dev.sinter.x64.emit.NativeCode;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * One instruction with drawn operands, to be run both natively and in the model. A comparison of two further numbers
 * sets the flags before it.
 */
final class Trial {
    // The words that the native code reads and writes. The operands come first, and any of them may be the memory.
    private static final int COMPARED = 2;
    private static final int RESULT = 4;
    private static final int FLAGS = 5;
    private static final List<Condition> OBSERVED =
            List.of(Condition.B, Condition.O, Condition.E, Condition.S, Condition.P);

    /** The second is where a rotation finds its count. */
    private static final int[] OPERANDS = {Registers.RSI, Registers.RCX};

    private final Instruction instruction;
    private final Signature signature;
    private final int size;
    private final boolean usesMemory;
    private final long[] before = new long[FLAGS + OBSERVED.size()];
    private final long[] noise;
    private final long immediate;
    private final Condition condition;
    private final int scale;

    Trial(Signature signature, int size, boolean usesMemory, Random random) {
        this.instruction = Instruction.ofOrdinal(signature.ordinal());
        this.signature = signature;
        this.size = size;
        this.usesMemory = usesMemory;
        for (int i = 0; i <= RESULT; i++) {
            before[i] = i % 2 == 1 && random.nextInt(4) == 0 ? before[i - 1] + random.nextInt(-1, 2) : draw(random);
        }
        noise = random.longs(OPERANDS.length).toArray();
        immediate = random.nextInt(8) == 0 ? before[0] : draw(random);
        int conditions = instruction == Instruction.CMOV ? Condition.E_AND_NP.ordinal() : Condition.values().length;
        condition =
                signature.has(Property.TAKES_CONDITION) ? Condition.ofOrdinal(random.nextInt(conditions)) : Condition.B;
        scale = random.nextInt(4);
    }

    /** An edge at the operand size or at another, perhaps with anything above it. */
    private long draw(Random random) {
        int width = Byte.SIZE * (size > 0 && random.nextBoolean() ? size : 1 << random.nextInt(4));
        long edge = Sampler.draw(width, random).longValue();
        return random.nextInt(4) == 0
                ? random.nextLong()
                : edge | (random.nextBoolean() ? 0 : random.nextLong() << 1 << (width - 1));
    }

    /** Whether the address comes before the operands, as the place of the result. */
    private boolean hasExtraOperand() {
        return usesMemory && signature.memoryOperand() == Signature.RESULT && !signature.has(Property.UPDATES);
    }

    private int memoryOperand() {
        return usesMemory && instruction != Instruction.LEA ? Math.max(signature.memoryOperand(), 0) : Signature.NONE;
    }

    private int operandCount() {
        return signature.operands() + (hasExtraOperand() ? 1 : 0);
    }

    private int slot(int operand) {
        return MachineFunction.FIRST + operand - (hasExtraOperand() ? 1 : 0);
    }

    private boolean writesRegister() {
        return signature.has(Property.GIVES_INTEGER) && !(usesMemory && signature.memoryOperand() == Signature.RESULT);
    }

    /** The words as the processor leaves them. */
    long[] run(NativeCode page) {
        MachineFunction code = new MachineFunction(20);
        code.startBlock(1);
        int result = instruction.form().isTied() ? OPERANDS[0] : Registers.RDX;
        int[] inputs = {OPERANDS[0], OPERANDS[1], Registers.R8, Registers.R9, Registers.RDX};
        for (int word = 0; word < inputs.length; word++) {
            atWord(code, code.add(Instruction.MOV, Long.BYTES, inputs[word], NONE, NONE), word);
        }
        code.add(Instruction.CMP, Long.BYTES, NONE, Registers.R8, Registers.R9);
        addSubject(code, writesRegister() ? result : NONE);
        store(code, result, RESULT);
        for (int i = 0; i < OBSERVED.size(); i++) {
            code.setCondition(code.add(Instruction.SET, 0, Registers.RAX, NONE, NONE), OBSERVED.get(i));
            store(code, Registers.RAX, FLAGS + i);
        }
        code.add(Instruction.RETURN, 0);
        long[] words = before.clone();
        page.run(code, words);
        return words;
    }

    private void addSubject(MachineFunction code, int result) {
        int at = code.add(instruction, size, result, NONE, NONE);
        code.setImmediate(at, immediate);
        code.setCondition(at, condition);
        if (instruction == Instruction.LEA) {
            code.setAddress(at, OPERANDS[0], OPERANDS[1], scale, (int) immediate);
            return;
        }
        for (int operand = 0; operand < operandCount(); operand++) {
            if (operand == memoryOperand()) {
                atWord(code, at, operand);
            } else {
                code.setOperand(at, slot(operand), OPERANDS[operand]);
            }
        }
    }

    private static void store(MachineFunction code, int register, int word) {
        atWord(code, code.add(Instruction.MOV_STORE, Long.BYTES, NONE, register, NONE), word);
    }

    private static void atWord(MachineFunction code, int at, int word) {
        code.setAddress(at, Registers.RDI, NONE, 0, Long.BYTES * word);
    }

    /** What must hold if the model allows the words that the processor has left. */
    List<String> agreement(Formula formula, long[] after) {
        Function<Long, Bits> word = bits -> formula.literal(bits, Long.SIZE);
        List<Bits> compared = List.of(word.apply(before[COMPARED]), word.apply(before[COMPARED + 1]));
        Flags flags =
                Processor.run("CMP", Long.BYTES, compared, formula.truth(false)).flags();
        Outcome outcome = Processor.run(signature.name(), size, operands(word), flags.test(condition.name()));
        List<Object> agreement = new ArrayList<>();
        if (writesRegister()) {
            agreement.add(outcome.inRegister().is(after[RESULT]));
        }
        if (memoryOperand() >= 0) {
            Bits old = word.apply(before[memoryOperand()]);
            agreement.add(
                    (Processor.stores(signature, outcome) ? outcome.stored().over(old) : old)
                            .is(after[memoryOperand()]));
        }
        // The selector counts on the table to say which instructions keep the flags.
        Flags left = signature.has(Property.WRITES_FLAGS) ? outcome.flags() : flags;
        for (int i = 0; i < OBSERVED.size(); i++) {
            agreement.add(left.test(OBSERVED.get(i).name()).toBits(Long.SIZE).is(after[FLAGS + i]));
        }
        return agreement.stream().map(Object::toString).toList();
    }

    /** The model gets other bits wherever the selector believes that the instruction reads none. */
    private List<Bits> operands(Function<Long, Bits> word) {
        if (instruction == Instruction.LEA) {
            return List.of(Processor.address(
                    word.apply(before[0]), word.apply(before[1]), word.apply((long) scale), word.apply(immediate)));
        }
        List<Bits> operands = new ArrayList<>();
        for (int operand = 0; operand < operandCount(); operand++) {
            long read = operand == memoryOperand()
                    ? Operands.lowBytes(instruction.memoryBytes(size))
                    : Operands.bitsRead(instruction, size, slot(operand), (long) (int) immediate);
            operands.add(word.apply(before[operand] ^ (noise[operand] & ~read)));
        }
        if (signature.has(Property.TAKES_IMMEDIATE)) {
            operands.add(Processor.immediate(signature.name(), word.apply(immediate)));
        }
        return operands;
    }

    @Override
    public String toString() {
        return "%s :%d, memory %b, condition %s, words %s, immediate %x"
                .formatted(instruction, Byte.SIZE * size, usesMemory, condition, hexadecimal(before), immediate);
    }

    static List<String> hexadecimal(long[] words) {
        return Arrays.stream(words).mapToObj(Long::toHexString).toList();
    }
}
