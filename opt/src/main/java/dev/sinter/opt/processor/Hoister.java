package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.opt.Goal;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;

/**
 * Moves loop-invariant operations before their loops, as far as there are registers to keep the results in. Only pure
 * operations move, and they cannot trap.
 *
 * <p>A loop needs a register for each of its variables and for each <em>input</em>, a value from outside that it uses.
 * Hoisting makes one input and may end others. Past the registers that there are, a result would be read from the
 * stack, which is no quicker than one operation.
 */
public final class Hoister {
    private static final int NONE = Body.NONE;

    /** The registers that are left once temporaries have theirs: integer ones, then those for floats and vectors. */
    private static final int[] REGISTERS = {11, 12};

    private static final int[] REGISTERS_ACROSS_CALLS = {5, 0};

    /** An operation that takes this long is worth a slot on the stack. */
    private static final int TIME_WORTH_SPILLING = 3;

    /** Code behind more two-way choices than this may well run less often than its loop starts. */
    private static final int MAX_CHOICES = 2;

    /** Each loop that an operation leaves looks at it again, so a bound keeps the time linear in a deep nest. */
    private static final int MAX_LOOPS_LEFT = 16;

    private final Body body;
    private final ControlFlow flow;
    private final Loops loops;

    /** For each block, how many two-way choices lead to it from its loop's header, and the next block of that loop. */
    private final int[] choices;

    private final int[] nextInLoop;

    /** For each loop and kind of register, how few are spare in its inner loops. */
    private final int[][] spareWithin;

    private final byte[] loopsLeft;

    // The loop at hand, with its uses of each value.
    private int loop;

    private Int2IntOpenHashMap uses = new Int2IntOpenHashMap();
    private final int[] spare = new int[REGISTERS.length];

    private Hoister(Body body) {
        this.body = body;
        flow = body.flow();
        loops = flow.loops();
        loopsLeft = new byte[body.valueCount()];
        choices = new int[body.blockCount()];
        nextInLoop = new int[body.blockCount()];
        Arrays.fill(nextInLoop, NONE);
        spareWithin = new int[REGISTERS.length][body.blockCount()];
        for (int kind = 0; kind < REGISTERS.length; kind++) {
            Arrays.fill(spareWithin[kind], REGISTERS[kind]);
        }
    }

    public static void run(Body body) {
        if (!Preheaders.insert(body)) {
            return;
        }
        Hoister pass = new Hoister(body);
        pass.listBlocks();
        int[] order = pass.flow.order();
        // Inner loops go first, so that what leaves one may leave the next.
        for (int rank = order.length - 1; rank > 0; rank--) {
            if (pass.loops.isHeader(order[rank])) {
                pass.visit(order[rank]);
            }
        }
    }

    private void listBlocks() {
        int[] lasts = new int[body.blockCount()];
        for (int block : flow.order()) {
            int header = loops.innermost(block);
            if (header == block) {
                lasts[header] = block;
            } else if (header != NONE) {
                nextInLoop[lasts[header]] = block;
                lasts[header] = block;
                choices[block] = choicesBefore(block, header);
            }
        }
    }

    /** Where paths meet, the choice between them is taken to be over. */
    private int choicesBefore(int block, int header) {
        int parent = flow.dominators().parent(block);
        if (loops.innermost(parent) != header) {
            return choices[flow.dominators().parent(loops.innermost(parent))];
        }
        if (body.opcode(body.last(parent)) == Opcode.SWITCH) {
            return choices[parent] + (isLatch(block, header) && flow.predecessorCount(block) > 1 ? 0 : MAX_CHOICES + 1);
        }
        boolean isChoice = flow.predecessorCount(block) == 1
                && body.successorCount(parent) == 2
                && loops.contains(header, body.successor(parent, 0))
                && loops.contains(header, body.successor(parent, 1));
        return choices[parent] + (isChoice ? 1 : 0);
    }

    private boolean isLatch(int block, int header) {
        return flow.predecessor(header, flow.predecessorCount(header) - 1) == block;
    }

    private void visit(int header) {
        loop = header;
        countRegisters();
        int preheader = flow.dominators().parent(header);
        for (int block = header; block != NONE; block = nextInLoop[block]) {
            for (int value = body.first(block), next; value != NONE && choices[block] <= MAX_CHOICES; value = next) {
                next = body.next(value);
                if (isInvariant(value) && loopsLeft[value] < MAX_LOOPS_LEFT && isWorthHoisting(value)) {
                    hoist(value, body.last(preheader));
                }
            }
        }
        int parent = loops.parent(header);
        for (int kind = 0; kind < spare.length && parent != NONE; kind++) {
            spareWithin[kind][parent] = Math.min(spareWithin[kind][parent], spare[kind]);
        }
    }

    private void countRegisters() {
        uses = new Int2IntOpenHashMap();
        for (int kind = 0; kind < spare.length; kind++) {
            spare[kind] = spareWithin[kind][loop];
        }
        for (int i = 0; i < body.parameterCount(loop); i++) {
            spare[kindOf(body.parameter(loop, i))]--;
        }
        boolean hasCalls = false;
        for (int block = loop; block != NONE; block = nextInLoop[block]) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                hasCalls |= choices[block] <= MAX_CHOICES && body.opcode(value).traits() == Traits.ANY_EFFECT;
                for (int i = 0; i < body.operandCount(value); i++) {
                    countUse(body.operand(value, i));
                }
            }
            for (int successor = 0; successor < body.successorCount(block); successor++) {
                int edge = body.edge(block, successor);
                for (int i = 0; i < body.argumentCount(edge); i++) {
                    countUse(body.argument(edge, i));
                }
            }
        }
        for (int kind = 0; kind < spare.length && hasCalls; kind++) {
            spare[kind] -= REGISTERS[kind] - REGISTERS_ACROSS_CALLS[kind];
        }
    }

    private void countUse(int value) {
        if (!isConstant(value) && uses.addTo(value, 1) == 0 && isOutside(value)) {
            spare[kindOf(value)]--;
        }
    }

    /** A comparison stays, since a processor tests its operands as quickly as its result. */
    private boolean isInvariant(int value) {
        if (!body.isMovable(value) || isConstant(value) || Negations.isComparison(body.opcode(value))) {
            return false;
        }
        for (int i = 0; i < body.operandCount(value); i++) {
            if (!isConstant(body.operand(value, i)) && !isOutside(body.operand(value, i))) {
                return false;
            }
        }
        return true;
    }

    private boolean isWorthHoisting(int value) {
        for (int i = 0; i < body.operandCount(value); i++) {
            if (uses.get(body.operand(value, i)) == 1 && kindOf(body.operand(value, i)) == kindOf(value)) {
                return true;
            }
        }
        return spare[kindOf(value)] > 0 || Goal.time(body.opcode(value)) >= TIME_WORTH_SPILLING;
    }

    private void hoist(int value, int position) {
        for (int i = 0; i < body.operandCount(value); i++) {
            int operand = body.operand(value, i);
            if (isConstant(operand)) {
                body.setOperand(value, i, Edits.availableAt(body, position, operand));
            } else if (uses.addTo(operand, -1) == 1) {
                spare[kindOf(operand)]++;
            }
        }
        body.moveBefore(position, value);
        loopsLeft[value]++;
        spare[kindOf(value)]--;
    }

    private boolean isConstant(int value) {
        return body.opcode(value).has(Traits.CONSTANT);
    }

    private boolean isOutside(int value) {
        return !loops.contains(loop, body.block(value));
    }

    private int kindOf(int value) {
        int type = body.type(value);
        return type == ValueType.F32 || type == ValueType.F64 || type == ValueType.V128 ? 1 : 0;
    }
}
