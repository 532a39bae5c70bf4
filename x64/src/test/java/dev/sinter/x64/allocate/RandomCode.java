package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.RegisterClass.FLOAT;
import static dev.sinter.x64.machine.RegisterClass.INTEGER;
import static dev.sinter.x64.machine.RegisterClass.VECTOR;

import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Makes machine code in SSA form with any flow, every kind of constraint, and more live values than registers. */
final class RandomCode {
    private final SplittableRandom random;
    private final MachineFunction code = new MachineFunction(0);
    private final List<RegisterClass> classes = new ArrayList<>();
    private final int blockCount;

    /** The register that now holds each variable. Every block takes all but the first few as parameters. */
    private final int[] variables;

    private final int invariantCount;

    private RandomCode(long seed) {
        random = new SplittableRandom(seed);
        blockCount = 1 + random.nextInt(12);
        variables = new int[6 + random.nextInt(random.nextBoolean() ? 12 : 60)];
        invariantCount = random.nextInt(variables.length - 3);
        for (int i = variables.length - 1; i >= 0; i--) {
            classes.add(RegisterClass.values()[i < 3 ? i : random.nextInt(5) % 4 % 3]);
        }
    }

    static MachineFunction of(long seed) {
        return new RandomCode(seed).build();
    }

    /** Block {@code 3 * i + 1} does the work of node i, and the two after it are its edges. */
    private MachineFunction build() {
        code.startBlock(1);
        int argument = code.addRegister(INTEGER);
        code.addCopy(argument, Registers.RDI);
        for (int i = 0; i < variables.length; i++) {
            variables[i] = random.nextBoolean() ? constant(classes.get(i)) : load(classes.get(i), argument);
        }
        jump(0, 0);
        for (int node = 0; node < blockCount; node++) {
            float frequency = (float) Math.pow(4, random.nextInt(-2, 4));
            int block = code.startBlock(frequency);
            for (int i = invariantCount; i < variables.length; i++) {
                variables[i] = code.addRegister(classes.get(i));
            }
            code.setParameters(block, changing());
            for (int count = random.nextInt(random.nextInt(4) == 0 ? 80 : 8); count > 0; count--) {
                statement();
            }
            if (random.nextInt(4) == 0) {
                int mask = passArguments();
                code.setArgumentRegisters(code.add(Instruction.TRY_CALL, 0), mask);
            } else {
                code.add(Instruction.CMP, 4, NONE, any(INTEGER), any(INTEGER));
                code.add(Instruction.BRANCH, 0);
            }
            code.setSuccessors(block, block + 1, block + 2);
            jump(code.startBlock(frequency / 2), random.nextInt(blockCount));
            jump(code.startBlock(frequency / 2), node + 1);
        }
        int exit = code.startBlock(1);
        code.setParameters(
                exit,
                Arrays.stream(changing())
                        .map(v -> code.addRegister(code.registerClass(v)))
                        .toArray());
        code.addCopy(Registers.RAX, argument);
        code.setArgumentRegisters(code.add(Instruction.RETURN, 0), Registers.bit(Registers.RAX));
        return code;
    }

    private int[] changing() {
        return Arrays.copyOfRange(variables, invariantCount, variables.length);
    }

    private void jump(int block, int node) {
        code.add(Instruction.JUMP, 0);
        code.setSuccessors(block, 3 * node + 1);
        code.setArguments(block, changing());
    }

    private void statement() {
        int variable = random.nextInt(invariantCount, variables.length);
        RegisterClass registerClass = classes.get(variable);
        switch (random.nextInt(12)) {
            case 0 -> variables[variable] = call(registerClass);
            case 1 -> variables[variable] = constant(registerClass);
            case 2 -> variables[variable] = load(registerClass, any(INTEGER));
            case 3 -> variables[variable] = copy(registerClass, any(registerClass));
            case 4, 5 -> swap(variable);
            default -> variables[variable] = registerClass == INTEGER ? integer() : vector(registerClass);
        }
    }

    private void swap(int variable) {
        int other = random.nextInt(invariantCount, variables.length);
        if (classes.get(other) == classes.get(variable)) {
            int held = variables[variable];
            variables[variable] = variables[other];
            variables[other] = held;
        }
    }

    private int integer() {
        int result = code.addRegister(INTEGER);
        switch (random.nextInt(8)) {
            case 0 -> code.add(Instruction.ADD, 4, result, any(INTEGER), any(INTEGER));
            case 1 -> code.add(Instruction.SUB, 8, result, any(INTEGER), any(INTEGER));
            case 2 -> code.setImmediate(code.add(Instruction.ADD_IMMEDIATE, 4, result, any(INTEGER), NONE), 7);
            case 3 ->
                code.setAddress(
                        code.add(Instruction.XOR, 4, result, any(INTEGER), NONE), any(INTEGER), any(INTEGER), 2, 8);
            case 4 -> {
                code.add(Instruction.TEST, 4, NONE, any(INTEGER), any(INTEGER));
                code.setCondition(code.add(Instruction.CMOV, 4, result, any(INTEGER), any(INTEGER)), Condition.L);
            }
            case 5 -> {
                code.addCopy(Registers.RAX, any(INTEGER));
                code.add(Instruction.CDQ, 4);
                code.add(Instruction.IDIV, 4, NONE, any(INTEGER), NONE);
                code.addCopy(result, Registers.RDX);
            }
            case 6 -> {
                code.addCopy(Registers.RCX, any(INTEGER));
                code.add(Instruction.ROL, 4, result, any(INTEGER), NONE);
            }
            default -> code.add(Instruction.VCVTTSD2SI, 4, result, any(FLOAT), NONE);
        }
        return result;
    }

    private int vector(RegisterClass registerClass) {
        int result = code.addRegister(registerClass);
        Instruction[] choices = {Instruction.VADDSD, Instruction.VANDPS, Instruction.VECTOR_CMOV};
        code.add(choices[random.nextInt(choices.length)], 8, result, any(registerClass), any(registerClass));
        return result;
    }

    private int passArguments() {
        int mask = 0;
        for (int i = random.nextInt(Registers.INTEGER_ARGUMENTS + 1) - 1; i >= 0; i--) {
            code.addCopy(Registers.integerArgument(i), any(INTEGER));
            code.addCopy(Registers.vectorArgument(i), any(i % 2 == 0 ? FLOAT : VECTOR));
            mask |= Registers.bit(Registers.integerArgument(i)) | Registers.bit(Registers.vectorArgument(i));
        }
        return mask;
    }

    private int call(RegisterClass resultClass) {
        int mask = passArguments();
        int call = code.add(Instruction.CALL_INDIRECT, 8);
        if (random.nextBoolean()) {
            code.setAddress(call, any(INTEGER), any(INTEGER), 3, 0);
        } else {
            code.setOperand(call, MachineFunction.FIRST, any(INTEGER));
        }
        code.setArgumentRegisters(call, mask);
        return copy(resultClass, resultClass == INTEGER ? Registers.RAX : Registers.XMM0);
    }

    private int copy(RegisterClass registerClass, int source) {
        int result = code.addRegister(registerClass);
        code.addCopy(result, source);
        return result;
    }

    private int constant(RegisterClass registerClass) {
        int result = code.addRegister(registerClass);
        Instruction instruction = registerClass == INTEGER ? Instruction.MOVE_IMMEDIATE : Instruction.VECTOR_ZERO;
        int at = code.add(instruction, 8, result, NONE, NONE);
        code.setImmediate(at, random.nextBoolean() ? random.nextInt() : random.nextLong());
        code.markRecomputable(at);
        return result;
    }

    private int load(RegisterClass registerClass, int address) {
        int result = code.addRegister(registerClass);
        Instruction instruction = registerClass == INTEGER ? Instruction.MOV : Instruction.VMOVUPS;
        code.setAddress(code.add(instruction, 4, result, NONE, NONE), Registers.INSTANCE, address, 0, 0);
        return result;
    }

    private int any(RegisterClass registerClass) {
        while (true) {
            int variable = random.nextInt(variables.length);
            if (classes.get(variable) == registerClass) {
                return variables[variable];
            }
        }
    }
}
