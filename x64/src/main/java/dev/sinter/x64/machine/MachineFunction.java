package dev.sinter.x64.machine;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.x64.abi.InstrumentRecord;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A function as x86-64 instructions, in flat arrays that only grow. An instruction is added with {@link #add} and
 * completed by the setters; a block is the run of instructions from one {@link #startBlock} to the next.
 *
 * <p>Before allocation it is in SSA form: each virtual register is written once, by an instruction or as a block's
 * parameter, in a block that is no later than those that read it. Only a {@link Instruction#JUMP} passes arguments, and
 * nothing enters block 0. A physical register may stand wherever a virtual one may, but like the flags it carries a
 * value only within a block, or from the function's entry or a call that ends a block; rsp and r15 are the exceptions.
 */
public final class MachineFunction {
    public static final int NONE = -1;

    // The operands of an instruction. Only RESULT is written.
    public static final int RESULT = 0;
    public static final int FIRST = 1;
    public static final int SECOND = 2;
    public static final int THIRD = 3;
    public static final int BASE = 4;
    public static final int INDEX = 5;
    public static final int OPERANDS = 6;

    /** A base that makes the displacement a number from {@link #addConstant}. */
    public static final int POOL = -2;

    /** A base that makes the displacement a symbol. */
    public static final int SYMBOL = -3;

    /** A base that makes the displacement an offset in the {@link InstrumentRecord}. */
    public static final int RECORD = -4;

    // The rest of an instruction's row.
    private static final int HEADER = OPERANDS;
    private static final int DISPLACEMENT = HEADER + 1;
    private static final int ARGUMENT_REGISTERS = HEADER + 2;
    private static final int INLINED_CALL = HEADER + 3;
    private static final int POSITION = HEADER + 4;
    private static final int ROW = HEADER + 5;

    // The fields of the header, above the instruction's ordinal.
    private static final int SIZE_SHIFT = 12;
    private static final int CONDITION_SHIFT = 16;
    private static final int SCALE_SHIFT = 21;
    private static final int RECOMPUTABLE = 1 << 23;

    private static final int FLAGS_LOOK_AHEAD = 64;
    private static final int[] NOTHING = {};

    private int count;
    private int[] rows;
    private long[] immediates;
    private long currentLocation = Provenance.UNKNOWN;

    private int blockCount;
    private int[] starts = new int[8];
    private float[] frequencies = new float[8];
    private int[][] successors = new int[8][];
    private int[][] parameters = new int[8][];
    private int[][] arguments = new int[8][];

    private final List<RegisterClass> classes = new ArrayList<>();
    private final LongArrayList constants;
    private final List<int[]> jumpTables;

    public MachineFunction(int expectedInstructions) {
        this(expectedInstructions, new LongArrayList(), new ArrayList<>());
    }

    private MachineFunction(int expectedInstructions, LongArrayList constants, List<int[]> jumpTables) {
        this.rows = new int[ROW * (expectedInstructions + 8)];
        this.immediates = new long[expectedInstructions + 8];
        this.constants = constants;
        this.jumpTables = jumpTables;
    }

    /** A function with no blocks yet, and this one's constants and jump tables. */
    public MachineFunction emptyCopy() {
        return new MachineFunction(count, constants, jumpTables);
    }

    // Registers.

    public int addRegister(RegisterClass registerClass) {
        classes.add(registerClass);
        return registerCount() - 1;
    }

    /** A bound on the numbers of registers, physical and virtual. */
    public int registerCount() {
        return Registers.FIRST_VIRTUAL + classes.size();
    }

    public RegisterClass registerClass(int virtual) {
        return classes.get(virtual - Registers.FIRST_VIRTUAL);
    }

    // Instructions.

    public int count() {
        return count;
    }

    /** Sets the {@link Body#location} of the instructions added from now on. */
    public void setCurrentLocation(long location) {
        currentLocation = location;
    }

    /** Adds an instruction with no operands to the last block. Only a {@link Trait#SIZED} one minds the size. */
    public int add(Instruction instruction, int size) {
        return add(instruction, size, NONE, NONE, NONE);
    }

    public int add(Instruction instruction, int size, int result, int first, int second) {
        int row = grow();
        rows[row + RESULT] = result;
        rows[row + FIRST] = first;
        rows[row + SECOND] = second;
        rows[row + THIRD] = NONE;
        rows[row + BASE] = NONE;
        rows[row + INDEX] = NONE;
        rows[row + HEADER] = instruction.ordinal() | size << SIZE_SHIFT;
        setLocation(count, currentLocation);
        return count++;
    }

    public int addCopy(int target, int source) {
        return add(Instruction.COPY, Long.BYTES, target, source, NONE);
    }

    /** Adds what another function has at an index. */
    public int addFrom(MachineFunction other, int at) {
        int row = grow();
        System.arraycopy(other.rows, ROW * at, rows, row, ROW);
        immediates[count] = other.immediates[at];
        setLocation(count, currentLocation);
        return count++;
    }

    private int grow() {
        if (count == immediates.length) {
            rows = Arrays.copyOf(rows, 2 * rows.length);
            immediates = Arrays.copyOf(immediates, 2 * count);
        }
        return ROW * count;
    }

    public Instruction instruction(int at) {
        return Instruction.ofOrdinal(rows[ROW * at + HEADER] & (1 << SIZE_SHIFT) - 1);
    }

    public int size(int at) {
        return rows[ROW * at + HEADER] >> SIZE_SHIFT & 15;
    }

    /** A register, or {@link #NONE}; a base may also be {@link #POOL}, {@link #SYMBOL} or {@link #RECORD}. */
    public int operand(int at, int slot) {
        return rows[ROW * at + slot];
    }

    public void setOperand(int at, int slot, int register) {
        rows[ROW * at + slot] = register;
    }

    public boolean hasAddress(int at) {
        return operand(at, BASE) != NONE || operand(at, INDEX) != NONE;
    }

    /** Gives the instruction the memory operand {@code base + (index << scale) + displacement}. */
    public void setAddress(int at, int base, int index, int scale, int displacement) {
        setOperand(at, BASE, base);
        setOperand(at, INDEX, index);
        setField(at, SCALE_SHIFT, 3, scale);
        rows[ROW * at + DISPLACEMENT] = displacement;
    }

    public int scale(int at) {
        return rows[ROW * at + HEADER] >> SCALE_SHIFT & 3;
    }

    public int displacement(int at) {
        return rows[ROW * at + DISPLACEMENT];
    }

    public long immediate(int at) {
        return immediates[at];
    }

    public void setImmediate(int at, long immediate) {
        immediates[at] = immediate;
    }

    public Condition condition(int at) {
        return Condition.ofOrdinal(rows[ROW * at + HEADER] >> CONDITION_SHIFT & 31);
    }

    public void setCondition(int at, Condition condition) {
        setField(at, CONDITION_SHIFT, 31, condition.ordinal());
    }

    private void setField(int at, int shift, int mask, int value) {
        rows[ROW * at + HEADER] = (rows[ROW * at + HEADER] & ~(mask << shift)) | value << shift;
    }

    /** The registers that the instruction reads without naming them. */
    public int implicitReads(int at) {
        return rows[ROW * at + ARGUMENT_REGISTERS] | instruction(at).implicitReads();
    }

    /** Says which registers a call or a return passes values in. */
    public void setArgumentRegisters(int at, int mask) {
        rows[ROW * at + ARGUMENT_REGISTERS] = mask;
    }

    public boolean isRecomputable(int at) {
        return (rows[ROW * at + HEADER] & RECOMPUTABLE) != 0;
    }

    /** Says that the instruction gives the same result anywhere: it reads no virtual register, and keeps the flags. */
    public void markRecomputable(int at) {
        rows[ROW * at + HEADER] |= RECOMPUTABLE;
    }

    public long location(int at) {
        return Provenance.location(rows[ROW * at + INLINED_CALL], rows[ROW * at + POSITION]);
    }

    public void setLocation(int at, long location) {
        rows[ROW * at + INLINED_CALL] = Provenance.call(location);
        rows[ROW * at + POSITION] = Provenance.position(location);
    }

    /** Whether anything may read the flags as they are after this instruction. */
    public boolean areFlagsLiveAfter(int at) {
        for (int next = at; !instruction(next).has(Trait.TERMINATES); ) {
            Instruction instruction = instruction(++next);
            if (instruction.has(Trait.CONDITIONAL | Trait.READS_FLAGS) || next - at > FLAGS_LOOK_AHEAD) {
                return true;
            }
            if (instruction.has(Trait.WRITES_FLAGS)) {
                return false;
            }
        }
        return false;
    }

    // Blocks.

    public int blockCount() {
        return blockCount;
    }

    /** Starts the next block, which is expected to run {@code frequency} times for each call. */
    public int startBlock(float frequency) {
        if (blockCount == starts.length) {
            starts = Arrays.copyOf(starts, 2 * blockCount);
            frequencies = Arrays.copyOf(frequencies, 2 * blockCount);
            successors = Arrays.copyOf(successors, 2 * blockCount);
            parameters = Arrays.copyOf(parameters, 2 * blockCount);
            arguments = Arrays.copyOf(arguments, 2 * blockCount);
        }
        starts[blockCount] = count;
        frequencies[blockCount] = frequency;
        successors[blockCount] = NOTHING;
        parameters[blockCount] = NOTHING;
        arguments[blockCount] = NOTHING;
        return blockCount++;
    }

    public int start(int block) {
        return starts[block];
    }

    /** The index after the block's terminator. */
    public int end(int block) {
        return block + 1 == blockCount ? count : starts[block + 1];
    }

    public int blockOf(int at) {
        int found = Arrays.binarySearch(starts, 0, blockCount, at);
        return found >= 0 ? found : -found - 2;
    }

    public float frequency(int block) {
        return frequencies[block];
    }

    public int[] successors(int block) {
        return successors[block];
    }

    /** Whether an exception is what takes the edge at this position among a block's. */
    public boolean isExceptional(int block, int successor) {
        return successor == 1 && instruction(end(block) - 1).has(Trait.CALLS);
    }

    /** For each block, the source of each edge into it. */
    public int[][] predecessors() {
        int[] counts = new int[blockCount];
        for (int block = 0; block < blockCount; block++) {
            for (int successor : successors[block]) {
                counts[successor]++;
            }
        }
        int[][] predecessors = new int[blockCount][];
        Arrays.setAll(predecessors, block -> new int[counts[block]]);
        for (int block = blockCount - 1; block >= 0; block--) {
            for (int successor : successors[block]) {
                predecessors[successor][--counts[successor]] = block;
            }
        }
        return predecessors;
    }

    public void setSuccessors(int block, int... targets) {
        successors[block] = targets;
    }

    /** Virtual registers. */
    public int[] parameters(int block) {
        return parameters[block];
    }

    public void setParameters(int block, int... registers) {
        parameters[block] = registers;
    }

    /** The virtual registers that the block's jump passes. */
    public int[] arguments(int block) {
        return arguments[block];
    }

    public void setArguments(int block, int... registers) {
        arguments[block] = registers;
    }

    // What stands beside the code.

    /** Adds 16 bytes to the pool, whether or not it has them already. */
    public int addConstant(long low, long high) {
        constants.add(low);
        constants.add(high);
        return constants.size() / 2 - 1;
    }

    public int constantCount() {
        return constants.size() / 2;
    }

    /** The low half of a constant for 0, and the high for 1. */
    public long constant(int constant, int half) {
        return constants.getLong(2 * constant + half);
    }

    /** Adds a table whose cases are positions among the successors of the block that switches on it. */
    public int addJumpTable(int[] cases) {
        jumpTables.add(cases);
        return jumpTables.size() - 1;
    }

    public int[] jumpTable(int table) {
        return jumpTables.get(table);
    }
}
