package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A function in SSA form. Values, blocks and edges are dense ints that index flat arrays; facts about them belong in
 * side tables of the same kind.
 *
 * <p>A value is a block's parameter or an instruction, which stands for its own result. An instruction with several
 * results has the type {@link ValueType#TUPLE}, and {@code result} instructions that follow it directly pick them out.
 * {@link Immediates} says what an instruction's two words hold.
 *
 * <p>A block is a list of instructions that ends in a terminator. Its edges carry the arguments for their targets'
 * parameters. A {@code jump} has one edge; a {@code branch} takes its first if its operand is not zero and otherwise
 * its second; a {@code switch} picks one through its cases; {@link Handlers} has the edges that exceptions take. No edge enters {@link #ENTRY}, whose parameters are the
 * function's. Blocks that the entry does not reach mean nothing, and passes ignore them. Where the order of blocks is
 * free, their numbers suggest it.
 */
public final class Body {
    public static final int NONE = -1;
    public static final int ENTRY = 0;

    private FunctionType signature;
    private long distinctParameters;
    private final ListPool lists;

    private int valueCount;
    private Opcode[] opcodes;
    private int[] types;
    private int[] operands;
    private long[] immediates;
    private long[] extras;
    private long[] locations;
    private int[] blocks;
    private int[] nexts;
    private int[] previouses;
    private long currentLocation = Provenance.UNKNOWN;
    private final List<Provenance.Call> inlinedCalls = new ArrayList<>();

    private int blockCount;
    private int[] firsts = new int[8];
    private int[] lasts = new int[8];
    private int[] parameters = new int[8];
    private int[] edges = new int[8];

    private int edgeCount;
    private int[] sources = new int[8];
    private int[] targets = new int[8];
    private int[] arguments = new int[8];

    private final BitSet likelyEdges = new BitSet(0);

    private @Nullable ControlFlow flow;

    /** A body with only an empty entry block. */
    public Body(FunctionType signature, int expectedValues) {
        this.signature = signature;
        int capacity = expectedValues + 8;
        lists = new ListPool(3 * capacity);
        opcodes = new Opcode[capacity];
        types = new int[capacity];
        operands = new int[capacity];
        immediates = new long[capacity];
        extras = new long[capacity];
        locations = new long[capacity];
        blocks = new int[capacity];
        nexts = new int[capacity];
        previouses = new int[capacity];
        addBlock();
        for (int type : signature.parameters()) {
            addParameter(ENTRY, type);
        }
    }

    public FunctionType signature() {
        return signature;
    }

    /** For a caller that changes the entry's parameters and the returns to match. */
    public void setSignature(FunctionType signature) {
        this.signature = signature;
    }

    /** The parameters that its function {@linkplain dev.sinter.ir.program.Promises promises} to be distinct. */
    public long distinctParameters() {
        return distinctParameters;
    }

    public void setDistinctParameters(long bits) {
        distinctParameters = bits;
    }

    /** What the values' locations stand for. The list is the body's own, and only grows. */
    public List<Provenance.Call> inlinedCalls() {
        return inlinedCalls;
    }

    /** The shape of the graph as it is now, computed again only after a change to blocks or edges. */
    public ControlFlow flow() {
        if (flow == null) {
            flow = new ControlFlow(this);
        }
        return flow;
    }

    // Values.

    /** A bound on the values' numbers. Removed values keep theirs. */
    public int valueCount() {
        return valueCount;
    }

    public Opcode opcode(int value) {
        return opcodes[value];
    }

    /** Whether a block's terminator picks an edge by its operand. */
    public boolean endsInChoice(int block) {
        return opcode(lasts[block]) == Opcode.BRANCH || opcode(lasts[block]) == Opcode.SWITCH;
    }

    /** Makes an instruction another operation on the same operands. */
    public void setOpcode(int instruction, Opcode opcode) {
        opcodes[instruction] = opcode;
    }

    public int type(int value) {
        return types[value];
    }

    public void setType(int value, int type) {
        types[value] = type;
    }

    public long immediate(int value) {
        return immediates[value];
    }

    public long extra(int value) {
        return extras[value];
    }

    /** Where this value came from, as {@link Provenance} has it. */
    public long location(int value) {
        return locations[value];
    }

    public void setLocation(int value, long location) {
        locations[value] = location;
    }

    /** Notes that an instruction now does the work of another too, which may have come from elsewhere. */
    public void mergeLocation(int instruction, int other) {
        locations[instruction] = Provenance.common(locations[instruction], locations[other]);
    }

    /** The block that holds the value, or {@link #NONE} while it is in none. */
    public int block(int value) {
        return blocks[value];
    }

    public int operandCount(int value) {
        return lists.size(operands[value]);
    }

    public int operand(int value, int index) {
        return lists.get(operands[value], index);
    }

    public void setOperand(int value, int index, int operand) {
        lists.set(operands[value], index, operand);
    }

    /** Sets all of an instruction's operands, from consecutive elements of an array. */
    public void setOperands(int instruction, int[] source, int start) {
        lists.fill(operands[instruction], source, start);
    }

    /** Puts {@code replacements[v] - 1} for each operand or argument {@code v} whose entry there is not zero. */
    void replaceUses(int[] replacements) {
        lists.replace(operands, valueCount, replacements);
        lists.replace(arguments, edgeCount, replacements);
    }

    public void setImmediates(int value, long immediate, long extra) {
        immediates[value] = immediate;
        extras[value] = extra;
    }

    /** Sets the location of the values created from now on. */
    public void setCurrentLocation(long location) {
        currentLocation = location;
    }

    /** A new instruction, in no block yet, whose operands the caller must set. */
    public int create(Opcode opcode, int type, int operandCount, long immediate, long extra) {
        if (valueCount == opcodes.length) {
            growValues();
        }
        int value = valueCount++;
        opcodes[value] = opcode;
        types[value] = type;
        operands[value] = lists.allocate(operandCount);
        immediates[value] = immediate;
        extras[value] = extra;
        locations[value] = currentLocation;
        blocks[value] = NONE;
        return value;
    }

    /** A new instruction, in no block yet, that does the same as this one. */
    public int copy(int instruction) {
        int count = operandCount(instruction);
        int copy = create(opcode(instruction), types[instruction], count, immediates[instruction], extras[instruction]);
        locations[copy] = locations[instruction];
        for (int i = 0; i < count; i++) {
            setOperand(copy, i, operand(instruction, i));
        }
        return copy;
    }

    private void growValues() {
        int capacity = valueCount + valueCount / 2;
        opcodes = Arrays.copyOf(opcodes, capacity);
        types = Arrays.copyOf(types, capacity);
        operands = Arrays.copyOf(operands, capacity);
        immediates = Arrays.copyOf(immediates, capacity);
        extras = Arrays.copyOf(extras, capacity);
        locations = Arrays.copyOf(locations, capacity);
        blocks = Arrays.copyOf(blocks, capacity);
        nexts = Arrays.copyOf(nexts, capacity);
        previouses = Arrays.copyOf(previouses, capacity);
    }

    // Blocks.

    public int blockCount() {
        return blockCount;
    }

    public int addBlock() {
        if (blockCount == firsts.length) {
            firsts = Arrays.copyOf(firsts, 2 * blockCount);
            lasts = Arrays.copyOf(lasts, 2 * blockCount);
            parameters = Arrays.copyOf(parameters, 2 * blockCount);
            edges = Arrays.copyOf(edges, 2 * blockCount);
        }
        firsts[blockCount] = NONE;
        lasts[blockCount] = NONE;
        parameters[blockCount] = ListPool.EMPTY;
        edges[blockCount] = ListPool.EMPTY;
        flow = null;
        return blockCount++;
    }

    public int parameterCount(int block) {
        return lists.size(parameters[block]);
    }

    public int parameter(int block, int index) {
        return lists.get(parameters[block], index);
    }

    public int addParameter(int block, int type) {
        int value = create(Opcode.PARAMETER, type, 0, 0, 0);
        blocks[value] = block;
        parameters[block] = lists.add(parameters[block], value);
        return value;
    }

    /** Puts a new value in a parameter's place, and returns it. The old one is in no block. */
    public int renewParameter(int block, int index) {
        int old = parameter(block, index);
        int value = create(Opcode.PARAMETER, types[old], 0, 0, 0);
        blocks[value] = block;
        blocks[old] = NONE;
        lists.set(parameters[block], index, value);
        return value;
    }

    /** Removes the parameters of a reachable block that {@code keep} rejects, with their arguments on its edges. */
    public void retainParameters(int block, IntPredicate keep) {
        boolean losesAny = false;
        for (int i = 0; i < parameterCount(block); i++) {
            if (!keep.test(parameter(block, i))) {
                blocks[parameter(block, i)] = NONE;
                losesAny = true;
            }
        }
        if (!losesAny) {
            return;
        }
        ControlFlow shape = flow();
        for (int i = 0; i < shape.predecessorCount(block); i++) {
            retain(arguments[shape.incomingEdge(block, i)], block);
        }
        retain(parameters[block], block);
    }

    /** Keeps the elements whose counterparts among a block's parameters still belong to it. */
    private void retain(int list, int block) {
        int kept = 0;
        for (int i = 0; i < parameterCount(block); i++) {
            if (blocks[parameter(block, i)] == block) {
                lists.set(list, kept++, lists.get(list, i));
            }
        }
        lists.truncate(list, kept);
    }

    // The order of instructions. Each of these queries gives NONE past the end.

    public int first(int block) {
        return firsts[block];
    }

    /** The first instruction before which others may be inserted: it is no {@code catch}, and picks no result. */
    public int start(int block) {
        int instruction = firsts[block];
        while (opcode(instruction) == Opcode.RESULT || opcode(instruction).isCatch()) {
            instruction = nexts[instruction];
        }
        return instruction;
    }

    /** The block's last instruction: its terminator, once it is complete. */
    public int last(int block) {
        return lasts[block];
    }

    public int next(int instruction) {
        return nexts[instruction];
    }

    public int previous(int instruction) {
        return previouses[instruction];
    }

    public void append(int block, int instruction) {
        link(block, lasts[block], instruction, NONE);
    }

    public void insertBefore(int position, int instruction) {
        link(blocks[position], previouses[position], instruction, position);
    }

    /** Takes the instruction out of its block. It may be put back elsewhere. */
    public void remove(int instruction) {
        join(blocks[instruction], previouses[instruction], nexts[instruction]);
        blocks[instruction] = NONE;
    }

    /** Whether the value is an instruction that may stand anywhere below its operands. */
    public boolean isMovable(int value) {
        Opcode opcode = opcode(value);
        return opcode.isPure() && opcode != Opcode.PARAMETER && opcode != Opcode.RESULT;
    }

    public void moveBefore(int position, int instruction) {
        remove(instruction);
        insertBefore(position, instruction);
    }

    private void link(int block, int before, int instruction, int after) {
        blocks[instruction] = block;
        join(block, before, instruction);
        join(block, instruction, after);
    }

    private void join(int block, int before, int after) {
        if (before == NONE) {
            firsts[block] = after;
        } else {
            nexts[before] = after;
        }
        if (after == NONE) {
            lasts[block] = before;
        } else {
            previouses[after] = before;
        }
    }

    // Edges.

    /** A bound on the edges' numbers. */
    public int edgeCount() {
        return edgeCount;
    }

    public int successorCount(int block) {
        return lists.size(edges[block]);
    }

    public int edge(int block, int index) {
        return lists.get(edges[block], index);
    }

    public int successor(int block, int index) {
        return targets[edge(block, index)];
    }

    public int source(int edge) {
        return sources[edge];
    }

    public int target(int edge) {
        return targets[edge];
    }

    /** Adds an edge, with no arguments, after the block's others. */
    public int addEdge(int source, int target) {
        if (edgeCount == targets.length) {
            sources = Arrays.copyOf(sources, 2 * edgeCount);
            targets = Arrays.copyOf(targets, 2 * edgeCount);
            arguments = Arrays.copyOf(arguments, 2 * edgeCount);
        }
        int edge = edgeCount++;
        redirect(edge, target);
        attachEdge(source, edge);
        return edge;
    }

    /** Whether a hint says that its branch usually takes this edge. */
    public boolean isLikely(int edge) {
        return likelyEdges.get(edge);
    }

    public void setLikely(int edge, boolean isLikely) {
        likelyEdges.set(edge, isLikely);
    }

    /** For a caller that gives a branch another meaning. */
    public void forgetHint(int block) {
        for (int i = 0; i < successorCount(block); i++) {
            likelyEdges.clear(edge(block, i));
        }
    }

    /** Points the edge at another block, with no arguments. */
    public void redirect(int edge, int target) {
        targets[edge] = target;
        arguments[edge] = ListPool.EMPTY;
        flow = null;
    }

    /** Takes all edges from the block. They keep their targets and arguments, for {@link #attachEdge}. */
    public void detachEdges(int block) {
        edges[block] = ListPool.EMPTY;
        flow = null;
    }

    public void attachEdge(int source, int edge) {
        sources[edge] = source;
        edges[source] = lists.add(edges[source], edge);
        flow = null;
    }

    /** Replaces the block's terminator by a jump along one of its edges. */
    public void replaceByJump(int block, int edge) {
        currentLocation = locations[lasts[block]];
        remove(lasts[block]);
        append(block, create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
        detachEdges(block);
        attachEdge(block, edge);
    }

    /** Sends an edge through a new block that only jumps on, and returns that. */
    public int splitEdge(int edge) {
        currentLocation = locations[lasts[sources[edge]]];
        int block = addBlock();
        append(block, create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
        int onward = addEdge(block, targets[edge]);
        arguments[onward] = arguments[edge];
        redirect(edge, block);
        return block;
    }

    /** Exchanges a branch's two edges, for a caller that negates its condition. */
    public void swapEdges(int block) {
        int first = edge(block, 0);
        lists.set(edges[block], 0, edge(block, 1));
        lists.set(edges[block], 1, first);
    }

    public int argumentCount(int edge) {
        return lists.size(arguments[edge]);
    }

    public int argument(int edge, int index) {
        return lists.get(arguments[edge], index);
    }

    public void setArgument(int edge, int index, int value) {
        lists.set(arguments[edge], index, value);
    }

    public void addArgument(int edge, int value) {
        arguments[edge] = lists.add(arguments[edge], value);
    }

    // The cases of a switch, each the position of an edge among its block's. The last case is the default.

    public int createSwitch(int selector, int[] cases) {
        int list = lists.allocate(cases.length);
        for (int i = 0; i < cases.length; i++) {
            lists.set(list, i, cases[i]);
        }
        int instruction = create(Opcode.SWITCH, ValueType.VOID, 1, list, 0);
        setOperand(instruction, 0, selector);
        return instruction;
    }

    public int caseCount(int switchInstruction) {
        return lists.size((int) immediates[switchInstruction]);
    }

    /** The position of the edge that a switch takes for a selector, which is unsigned. */
    public int successorFor(int switchInstruction, int selector) {
        int chosen = (int) Math.min(Integer.toUnsignedLong(selector), caseCount(switchInstruction) - 1L);
        return caseSuccessor(switchInstruction, chosen);
    }

    public int caseSuccessor(int switchInstruction, int index) {
        return lists.get((int) immediates[switchInstruction], index);
    }
}
