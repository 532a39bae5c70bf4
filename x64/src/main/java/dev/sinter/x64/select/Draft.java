package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;

import dev.sinter.ir.ssa.Body;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;

/**
 * Code as a backward walk makes it: the blocks come last to first, and so do the groups in a block, each of which is a
 * run of instructions in its right order. Every value has a register from the start, and a copy between two virtual
 * registers only says that they are the same. {@link #finish} turns it all round, and numbers the registers in use.
 */
final class Draft {
    private final Body body;
    private final MachineFunction finished;
    private final MachineFunction code;
    private final List<RegisterClass> temporaries = new ArrayList<>();

    private final IntArrayList groupStarts = new IntArrayList();
    private final IntArrayList firstGroups = new IntArrayList();

    /** The block in which each of the body's blocks begins. */
    private final int[] heads;

    /** The finished register for each virtual one, or 0 before its definition. */
    private int[] renamed = IntArrays.EMPTY_ARRAY;

    Draft(Body body) {
        this.body = body;
        finished = new MachineFunction(body.valueCount());
        code = new MachineFunction(body.valueCount());
        heads = new int[body.blockCount()];
    }

    /** The rows that have been made. Their constants and jump tables belong in {@link #tables}. */
    MachineFunction code() {
        return code;
    }

    MachineFunction tables() {
        return finished;
    }

    static int registerOf(int value) {
        return Registers.FIRST_VIRTUAL + value;
    }

    int temporary(RegisterClass registerClass) {
        temporaries.add(registerClass);
        return registerOf(body.valueCount()) + temporaries.size() - 1;
    }

    boolean isTemporary(int register) {
        return register >= registerOf(body.valueCount());
    }

    RegisterClass classOf(int register) {
        if (Registers.isPhysical(register)) {
            return RegisterClass.ofPhysical(register);
        }
        int value = register - Registers.FIRST_VIRTUAL;
        return isTemporary(register) ? temporaries.get(value - body.valueCount()) : RegisterClass.of(body.type(value));
    }

    /** Names one of the body's blocks as a successor, whether or not it has been made. */
    static int label(int block) {
        return ~block;
    }

    /** Starts a block, which will precede all so far, and its last group. Its number may be used as a successor. */
    int startBlock(float frequency) {
        firstGroups.add(groupStarts.size());
        startGroup();
        return code.startBlock(frequency);
    }

    int currentBlock() {
        return code.blockCount() - 1;
    }

    /** Says that the current block is where one of the body's begins. */
    void markHead(int block) {
        heads[block] = currentBlock();
    }

    void startGroup() {
        groupStarts.add(code.count());
    }

    MachineFunction finish() {
        renamed = new int[registerOf(body.valueCount()) + temporaries.size()];
        firstGroups.add(groupStarts.size());
        startGroup();
        RedundantTests tests = new RedundantTests(finished);
        for (int block = currentBlock(); block >= 0; block--) {
            int target = finished.startBlock(code.frequency(block));
            int[] parameters = code.parameters(block);
            for (int i = 0; i < parameters.length; i++) {
                parameters[i] = define(parameters[i]);
            }
            tests.forget();
            for (int group = firstGroups.getInt(block + 1) - 1; group >= firstGroups.getInt(block); group--) {
                for (int at = groupStarts.getInt(group); at < groupStarts.getInt(group + 1); at++) {
                    transfer(at, tests);
                }
            }
            finished.setParameters(target, parameters);
            transferEdges(block, target);
        }
        return finished;
    }

    private void transfer(int at, RedundantTests tests) {
        for (int slot = FIRST; slot < MachineFunction.OPERANDS; slot++) {
            int register = code.operand(at, slot);
            if (Registers.isVirtual(register)) {
                code.setOperand(at, slot, use(register));
            }
        }
        int result = code.operand(at, RESULT);
        if (Registers.isVirtual(result)) {
            if (code.instruction(at) == Instruction.COPY && Registers.isVirtual(code.operand(at, FIRST))) {
                renamed[result] = code.operand(at, FIRST);
                return;
            }
            code.setOperand(at, RESULT, define(result));
        }
        if (tests.admits(code, at)) {
            finished.setCurrentLocation(code.location(at));
            finished.addFrom(code, at);
        }
    }

    private void transferEdges(int block, int target) {
        int[] successors = code.successors(block);
        for (int i = 0; i < successors.length; i++) {
            successors[i] = currentBlock() - (successors[i] < 0 ? heads[~successors[i]] : successors[i]);
        }
        int[] arguments = code.arguments(block);
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = use(arguments[i]);
        }
        finished.setSuccessors(target, successors);
        finished.setArguments(target, arguments);
    }

    private int define(int register) {
        renamed[register] = finished.addRegister(classOf(register));
        return renamed[register];
    }

    private int use(int register) {
        if (renamed[register] == 0) {
            throw new IllegalStateException(Registers.name(register) + " is read before it is written");
        }
        return renamed[register];
    }

    /** Adds an instruction on registers, and gives its row. */
    int add(Instruction instruction, int size, int result, int first, long immediate) {
        int at = code.add(instruction, size, result, first, NONE);
        code.setImmediate(at, immediate);
        return at;
    }
}
