package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes outlying cases out of a switch and tests for them first, or replaces the whole switch by tests, where that is
 * shorter. A {@code br_table} spends a byte on each number between its cases, and a label on each target.
 */
public final class SwitchShrinker {
    /** Up to this many tests are no slower than a bounds check and an indirect jump. */
    private static final int MAX_TESTS = 3;

    private static final int MAX_TESTS_AT_OZ = 8;

    /** The opcode, the length and the default; and a branch, since no target can be reached by running into it. */
    private static final int TABLE = 3 + Prices.BRANCH;

    /** A constant and an addition. */
    private static final int SHIFT = 3;

    /** Consecutive cases with one successor, other than the default. */
    private record Run(int low, int high, int successor) {}

    private final Body body;
    private final ControlFlow flow;
    private final int[] uses;
    private final int maxTests;

    // The switch at hand. Its selector is the subject less the bias.
    private final List<Run> runs = new ArrayList<>();
    private int[] edges = {};
    private int[] runCounts = {};
    private int fallback;
    private int subject;
    private int bias;

    private SwitchShrinker(Body body, Goal goal) {
        this.body = body;
        flow = body.flow();
        uses = Uses.count(body);
        maxTests = goal.level() == Level.OZ ? MAX_TESTS_AT_OZ : MAX_TESTS;
    }

    public static void run(Body body, Goal goal) {
        SwitchShrinker pass = null;
        for (int block : body.flow().order()) {
            if (body.opcode(body.last(block)) == Opcode.SWITCH) {
                pass = pass == null ? new SwitchShrinker(body, goal) : pass;
                pass.survey(block);
                pass.shrink(block, goal.level().favoursSize());
            }
        }
    }

    private void survey(int block) {
        int terminator = body.last(block);
        int count = body.caseCount(terminator) - 1;
        fallback = body.caseSuccessor(terminator, count);
        edges = Edits.edgesOf(body, block);
        runCounts = new int[edges.length];
        runs.clear();
        for (int low = 0, end = 0; low < count; low = end) {
            int successor = body.caseSuccessor(terminator, low);
            while (end < count && body.caseSuccessor(terminator, end) == successor) {
                end++;
            }
            if (successor != fallback) {
                runs.add(new Run(low, end - 1, successor));
                runCounts[successor]++;
            }
        }
        subject = body.operand(terminator, 0);
        bias = 0;
        Opcode opcode = body.opcode(subject);
        if ((opcode == Opcode.I32_ADD || opcode == Opcode.I32_SUB)
                && uses[subject] == 1
                && Constants.isInteger(body, body.operand(subject, 1))) {
            int constant = (int) body.immediate(body.operand(subject, 1));
            bias = opcode == Opcode.I32_SUB ? constant : -constant;
            subject = body.operand(subject, 0);
        }
    }

    /** Tries each way to keep the runs from {@code start} to {@code end} in a table. */
    private void shrink(int block, boolean mayKeepTable) {
        int count = runs.size();
        int bestPrice = tablePrice(0, body.caseCount(body.last(block)) - 1);
        int bestStart = Body.NONE;
        int bestEnd = 0;
        for (int start = 0; start <= Math.min(count, maxTests); start++) {
            for (int end = count; end >= start && start + count - end <= maxTests; end--) {
                boolean isAllowed = start == end || mayKeepTable || end - start == count;
                if (isAllowed && price(start, end) < bestPrice) {
                    bestPrice = price(start, end);
                    bestStart = start;
                    bestEnd = end;
                }
            }
        }
        if (bestStart != Body.NONE) {
            rewrite(block, bestStart, bestEnd);
        }
    }

    private int price(int start, int end) {
        int price = 0;
        int reads = start < end ? 1 : 0;
        for (Run run : outliers(start, end)) {
            price += testPrice(run);
            reads++;
        }
        if (start < end) {
            price += tablePrice(tableStart(start), runs.get(end - 1).high + 1);
        }
        boolean isInLocal = uses[subject] > 1 || body.opcode(subject) == Opcode.PARAMETER;
        return price + (reads > 1 ? (isInLocal ? reads - 1 : reads) * Prices.LOCAL : 0);
    }

    private List<Run> outliers(int start, int end) {
        List<Run> outliers = new ArrayList<>(runs.subList(0, start));
        outliers.addAll(runs.subList(end, runs.size()));
        return outliers;
    }

    /** An {@code if} around a target's code costs what its label did; any other target takes a branch as well. */
    private int testPrice(Run run) {
        int low = run.low + bias;
        int price = runCounts[run.successor] == 1 && hasOwnLabel(run.successor) ? 0 : Prices.BRANCH;
        if (run.low == run.high) {
            return price + (low == 0 ? 0 : constantPrice(low) + 1);
        }
        return price + shiftPrice(low) + constantPrice(run.high - run.low) + 1;
    }

    private int tablePrice(int low, int end) {
        return TABLE + end - low + shiftPrice(low + bias) + (hasOwnLabel(fallback) ? Prices.LABEL : 0);
    }

    /** A table starts at the subject's zero, if that is nearer than a subtraction is long. */
    private int tableStart(int start) {
        int low = runs.get(start).low;
        return low + bias > 0 && low + bias <= SHIFT ? -bias : low;
    }

    private boolean hasOwnLabel(int successor) {
        return flow.predecessorCount(body.target(edges[successor])) == 1 || body.argumentCount(edges[successor]) > 0;
    }

    private static int shiftPrice(int amount) {
        return amount == 0 ? 0 : constantPrice(-amount) + 1;
    }

    private static int constantPrice(int value) {
        return ByteSizes.of(Opcode.I32_CONST, value);
    }

    private void rewrite(int block, int start, int end) {
        int selector = body.operand(body.last(block), 0);
        body.setCurrentLocation(body.location(body.last(block)));
        body.remove(body.last(block));
        body.detachEdges(block);
        if (selector != subject) {
            body.remove(selector);
        }
        int current = block;
        for (Run run : outliers(start, end)) {
            current = appendTest(current, run);
        }
        if (start < end) {
            appendTable(current, start, end);
        } else {
            body.append(current, body.create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
            Edits.copyEdge(body, current, edges[fallback]);
        }
    }

    /** Ends the block with a test for the run, and returns the block for the other cases. */
    private int appendTest(int block, Run run) {
        int branch = body.create(Opcode.BRANCH, ValueType.VOID, 1, 0, 0);
        body.append(block, branch);
        int rest = body.addBlock();
        Edits.copyEdge(body, block, edges[run.successor]);
        body.addEdge(block, rest);
        int low = run.low + bias;
        if (run.low < run.high) {
            body.setOperand(branch, 0, combine(branch, Opcode.I32_LT_U, shifted(branch, low), run.high - run.low + 1));
        } else if (low != 0) {
            body.setOperand(branch, 0, combine(branch, Opcode.I32_EQ, subject, low));
        } else {
            body.setOperand(branch, 0, subject);
            body.swapEdges(block);
        }
        return rest;
    }

    private void appendTable(int block, int start, int end) {
        int low = tableStart(start);
        int[] cases = new int[runs.get(end - 1).high + 2 - low];
        int[] positions = new int[edges.length];
        Edits.copyEdge(body, block, edges[fallback]);
        for (int i = start; i < end; i++) {
            Run run = runs.get(i);
            if (positions[run.successor] == 0) {
                positions[run.successor] = body.successorCount(block);
                Edits.copyEdge(body, block, edges[run.successor]);
            }
            Arrays.fill(cases, run.low - low, run.high + 1 - low, positions[run.successor]);
        }
        int terminator = body.createSwitch(subject, cases);
        body.append(block, terminator);
        body.setOperand(terminator, 0, shifted(terminator, low + bias));
    }

    private int shifted(int position, int amount) {
        return amount == 0 ? subject : combine(position, Opcode.I32_ADD, subject, -amount);
    }

    private int combine(int position, Opcode opcode, int value, int constant) {
        int operand = Edits.insertInteger(body, position, ValueType.I32, constant);
        return Edits.insert(body, position, opcode, ValueType.I32, value, operand);
    }
}
