package dev.sinter.x64.machine;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;

/** The blocks of allocated code that can be reached, with edges that lead past the blocks which only jump. */
public final class FlowGraph {
    /** A side of a branch that is taken less often than this is cold. */
    private static final float RARELY = 1f / 64;

    private final MachineFunction code;
    private final int[][] successors;

    /** How often each branch takes its first side, as a fraction. */
    private final float[] biases;

    // A depth-first search: the blocks in preorder, each one's number there, and the number after its descendants'.
    private final IntArrayList preorder = new IntArrayList();
    private final int[] numbers;
    private final int[] ends;
    private final int[] reversePostorder;

    private final boolean[] isHot;

    public FlowGraph(MachineFunction code) {
        this(code, /* skipsJumps= */ true);
    }

    FlowGraph(MachineFunction code, boolean skipsJumps) {
        this.code = code;
        successors = new int[code.blockCount()][];
        biases = new float[code.blockCount()];
        numbers = new int[code.blockCount()];
        ends = new int[code.blockCount()];
        isHot = new boolean[code.blockCount()];
        weighBranches();
        if (skipsJumps) {
            threadJumps();
        } else {
            Arrays.setAll(successors, code::successors);
        }
        reversePostorder = search();
        findHotBlocks();
    }

    public int blockCount() {
        return successors.length;
    }

    public int[] successors(int block) {
        return successors[block];
    }

    public IntList preorder() {
        return preorder;
    }

    public int[] reversePostorder() {
        return reversePostorder;
    }

    /** Whether the search came to a block by way of another, or they are the same. An edge to such a one leads back. */
    public boolean descendsFrom(int block, int ancestor) {
        return numbers[ancestor] <= numbers[block] && numbers[block] < ends[ancestor];
    }

    public boolean isCold(int block) {
        return !isHot[block];
    }

    public float frequency(int block) {
        return code.frequency(block);
    }

    public Instruction terminator(int block) {
        return code.instruction(code.end(block) - 1);
    }

    /** The position among a branch's successors of the one that it mostly takes. */
    public int likelierSide(int block) {
        return biases[block] >= 0.5f ? 0 : 1;
    }

    /** How often a branch takes one side, as a fraction. */
    public float probability(int block, int side) {
        return side == 0 ? biases[block] : 1 - biases[block];
    }

    /** Whether a block comes to nothing but a terminator. */
    public boolean onlyDoes(int block, Instruction terminator) {
        int at = code.start(block);
        if (terminator(block) != terminator) {
            return false;
        }
        while (code.instruction(at) == Instruction.COPY && code.operand(at, RESULT) == code.operand(at, FIRST)) {
            at++;
        }
        return at == code.end(block) - 1;
    }

    /** An edge is as frequent as its target if no other leads there, and the other side of the branch has the rest. */
    private void weighBranches() {
        int[] entries = new int[blockCount()];
        for (int block = 0; block < blockCount(); block++) {
            for (int successor : code.successors(block)) {
                entries[successor]++;
            }
        }
        for (int block = 0; block < blockCount(); block++) {
            if (terminator(block) == Instruction.BRANCH) {
                int[] sides = code.successors(block);
                float first = frequency(sides[0]);
                float second = frequency(sides[1]);
                if (entries[sides[0]] == 1 && entries[sides[1]] > 1) {
                    second = Math.max(0, frequency(block) - first);
                } else if (entries[sides[1]] == 1 && entries[sides[0]] > 1) {
                    first = Math.max(0, frequency(block) - second);
                }
                float bias = first / (first + second);
                biases[block] = Float.isNaN(bias) ? 0.5f : bias;
            }
        }
    }

    private void threadJumps() {
        int[] destinations = new int[blockCount()];
        Arrays.fill(destinations, NONE);
        IntArrayList path = new IntArrayList();
        for (int block = 0; block < blockCount(); block++) {
            // Each block on the path is its own destination for now, which ends the walk round an empty loop.
            int reached = block;
            while (destinations[reached] == NONE) {
                destinations[reached] = reached;
                path.add(reached);
                if (onlyDoes(reached, Instruction.JUMP)) {
                    reached = code.successors(reached)[0];
                }
            }
            while (!path.isEmpty()) {
                destinations[path.popInt()] = destinations[reached];
            }
        }
        for (int block = 0; block < blockCount(); block++) {
            successors[block] = code.successors(block).clone();
            for (int i = 0; i < successors[block].length; i++) {
                successors[block][i] = destinations[successors[block][i]];
            }
        }
    }

    private int[] search() {
        Arrays.fill(numbers, NONE);
        int[] visited = new int[blockCount()];
        int[] order = new int[blockCount()];
        int first = order.length;
        IntArrayList path = new IntArrayList();
        path.add(0);
        while (!path.isEmpty()) {
            int block = path.topInt();
            if (numbers[block] == NONE) {
                numbers[block] = preorder.size();
                preorder.add(block);
            }
            if (visited[block] == successors[block].length) {
                ends[block] = preorder.size();
                order[--first] = path.popInt();
            } else {
                int successor = successors[block][successors[block].length - ++visited[block]];
                if (numbers[successor] == NONE) {
                    path.add(successor);
                }
            }
        }
        return Arrays.copyOfRange(order, first, order.length);
    }

    /** A block is hot if a hot one leads forward to it other than rarely or by an exception, and it does not trap. */
    private void findHotBlocks() {
        isHot[0] = true;
        for (int block : reversePostorder) {
            boolean isBranch = terminator(block) == Instruction.BRANCH;
            for (int side = 0; isHot[block] && side < successors[block].length; side++) {
                int successor = successors[block][side];
                isHot[successor] |= !descendsFrom(block, successor)
                        && terminator(successor) != Instruction.TRAP
                        && !code.isExceptional(block, side)
                        && !(isBranch && probability(block, side) < RARELY);
            }
        }
    }
}
