package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * What taking each edge shows: that a value, the subject, stands in a {@linkplain Relations relation} to another or to
 * a constant. A condition is an int.
 *
 * <p>A condition holds on its edge, and in all blocks that can be reached only through that edge. There its values
 * cannot have been computed anew, because their definitions dominate the edge, so a path from one of them crosses it
 * again.
 */
final class Conditions {
    private static final int NONE = Body.NONE;

    /** How many levels of {@code and}, {@code or} and {@code eqz} are taken apart. */
    private static final int MAX_DEPTH = 3;

    /** How many of a subject's conditions, from the nearest outward, one query looks at. */
    private static final int MAX_VISITED = 12;

    private static final int SUBJECT = 0;
    private static final int RELATION = 1;
    private static final int OTHER = 2;

    /** The block that dominates all where the condition holds, if that is more than its edge. */
    private static final int REGION = 3;

    /** The nearest condition on the same subject whose region includes this one's, or NONE. */
    private static final int OUTER = 4;

    private static final int FIELDS = 5;

    private final Body body;
    private final ControlFlow flow;
    private final Dominators dominators;

    private int[] fields;
    private long[] constants;
    private int count;

    private final int[] edgeStarts;
    private final int[] edgeEnds;

    /** The conditions with a region, by subject and then in the dominator tree's preorder. */
    private final int[] bySubject;

    private final int[] subjectStarts;

    Conditions(Body body, ControlFlow flow) {
        this.body = body;
        this.flow = flow;
        dominators = flow.dominators();
        constants = new long[2 * body.edgeCount() + 1];
        fields = new int[FIELDS * constants.length];
        edgeStarts = new int[body.edgeCount()];
        edgeEnds = new int[body.edgeCount()];
        subjectStarts = new int[body.valueCount() + 1];
        for (int block : flow.order()) {
            addTerminator(block);
        }
        bySubject = sortBySubject();
    }

    int relation(int condition) {
        return fields[FIELDS * condition + RELATION];
    }

    /** The value that the subject is compared with, or NONE for a {@link #constant}. */
    int other(int condition) {
        return fields[FIELDS * condition + OTHER];
    }

    long constant(int condition) {
        return constants[condition];
    }

    /** Whether any condition on the value holds in any block. */
    boolean mention(int subject) {
        return subject + 1 < subjectStarts.length && subjectStarts[subject] < subjectStarts[subject + 1];
    }

    /** Appends the nearest conditions on a value that hold throughout a block. */
    void collect(int subject, int block, IntArrayList found) {
        if (!mention(subject) || block == NONE) {
            return;
        }
        int low = subjectStarts[subject];
        int high = subjectStarts[subject + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (dominators.entry(region(bySubject[middle])) <= dominators.entry(block)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int condition = low == subjectStarts[subject] ? NONE : bySubject[low - 1];
        for (int visited = 0; condition != NONE && visited < MAX_VISITED; visited++) {
            if (dominators.dominates(region(condition), block)) {
                found.add(condition);
            }
            condition = fields[FIELDS * condition + OUTER];
        }
    }

    /** Appends the nearest conditions on a value that hold when an edge is taken. */
    void collectOnEdge(int subject, int edge, IntArrayList found) {
        for (int condition = edgeStarts[edge]; condition < edgeEnds[edge]; condition++) {
            if (subject(condition) == subject) {
                found.add(condition);
            }
        }
        collect(subject, body.source(edge), found);
    }

    private int region(int condition) {
        return fields[FIELDS * condition + REGION];
    }

    private void addTerminator(int block) {
        int terminator = body.last(block);
        if (body.opcode(terminator) == Opcode.BRANCH) {
            for (int i = 0; i < 2; i++) {
                edgeStarts[body.edge(block, i)] = count;
                addTest(body.operand(terminator, 0), i == 0, MAX_DEPTH);
                edgeEnds[body.edge(block, i)] = count;
            }
        } else if (body.opcode(terminator) == Opcode.SWITCH) {
            addSwitch(block, terminator);
        }
    }

    private void addTest(int value, boolean isNonZero, int depth) {
        add(value, isNonZero ? Relations.UNEQUAL : Relations.EQUAL, NONE, 0);
        Opcode opcode = body.opcode(value);
        int relation = Relations.of(opcode);
        if (relation != Relations.ANY) {
            relation = isNonZero ? relation : Relations.negated(relation);
            addComparison(body.operand(value, 0), relation, body.operand(value, 1));
            addComparison(body.operand(value, 1), Relations.mirrored(relation), body.operand(value, 0));
        } else if (depth > 0 && (opcode == Opcode.I32_EQZ || opcode == Opcode.I64_EQZ)) {
            addTest(body.operand(value, 0), !isNonZero, depth - 1);
        } else if (depth > 0 && opcode == (isNonZero ? Opcode.I32_AND : Opcode.I32_OR)) {
            addTest(body.operand(value, 0), isNonZero, depth - 1);
            addTest(body.operand(value, 1), isNonZero, depth - 1);
        } else if (opcode == Opcode.I32_SHR_U && body.opcode(body.operand(value, 1)) == Opcode.I32_CONST) {
            // This is how the rules spell a comparison with a long power of two.
            int bound = 1 << body.immediate(body.operand(value, 1));
            add(body.operand(value, 0), isNonZero ? Relations.negated(Relations.BELOW) : Relations.BELOW, NONE, bound);
        }
    }

    private void addComparison(int subject, int relation, int other) {
        boolean isConstant = Constants.isInteger(body, other);
        add(subject, relation, isConstant ? NONE : other, isConstant ? body.immediate(other) : 0);
    }

    /** The selector lies between the first and the last case of the edge; for the default, it has no upper bound. */
    private void addSwitch(int block, int terminator) {
        int defaultCase = body.caseCount(terminator) - 1;
        int[] firsts = new int[body.successorCount(block)];
        int[] lasts = new int[firsts.length];
        for (int i = 0; i <= defaultCase; i++) {
            lasts[body.caseSuccessor(terminator, i)] = i;
            firsts[body.caseSuccessor(terminator, defaultCase - i)] = defaultCase - i;
        }
        for (int i = 0; i < firsts.length; i++) {
            edgeStarts[body.edge(block, i)] = count;
            add(body.operand(terminator, 0), Relations.ABOVE | Relations.EQUAL, NONE, firsts[i]);
            if (lasts[i] != defaultCase) {
                add(body.operand(terminator, 0), Relations.BELOW | Relations.EQUAL, NONE, lasts[i]);
            }
            edgeEnds[body.edge(block, i)] = count;
        }
    }

    private void add(int subject, int relation, int other, long constant) {
        if (Constants.isInteger(body, subject)) {
            return;
        }
        if (count == constants.length) {
            fields = Arrays.copyOf(fields, 2 * FIELDS * count);
            constants = Arrays.copyOf(constants, 2 * count);
        }
        fields[FIELDS * count + SUBJECT] = subject;
        fields[FIELDS * count + RELATION] = relation;
        fields[FIELDS * count + OTHER] = other;
        constants[count++] = constant;
    }

    /** A counting sort, which also gives each condition its region and links it to the one outside it. */
    private int[] sortBySubject() {
        IntArrayList inPreorder = new IntArrayList(count);
        int[] latest = new int[subjectStarts.length];
        for (int block : dominators.preorder()) {
            int edge = entrance(block);
            if (edge == NONE) {
                continue;
            }
            for (int condition = edgeStarts[edge]; condition < edgeEnds[edge]; condition++) {
                int subject = subject(condition);
                int outer = latest[subject] - 1;
                while (outer != NONE && !dominators.dominates(region(outer), block)) {
                    outer = fields[FIELDS * outer + OUTER];
                }
                fields[FIELDS * condition + REGION] = block;
                fields[FIELDS * condition + OUTER] = outer;
                latest[subject] = condition + 1;
                subjectStarts[subject]++;
                inPreorder.add(condition);
            }
        }
        for (int value = 1; value < subjectStarts.length; value++) {
            subjectStarts[value] += subjectStarts[value - 1];
        }
        int[] sorted = new int[inPreorder.size()];
        for (int i = sorted.length - 1; i >= 0; i--) {
            sorted[--subjectStarts[subject(inPreorder.getInt(i))]] = inPreorder.getInt(i);
        }
        return sorted;
    }

    /** The edge into a block if all its others come from blocks that it dominates; otherwise NONE. */
    private int entrance(int block) {
        int edges = flow.predecessorCount(block);
        boolean isOnly =
                edges == 1 || (edges > 1 && dominators.isReducible() && flow.isRetreating(flow.incomingEdge(block, 1)));
        return isOnly ? flow.incomingEdge(block, 0) : NONE;
    }

    private int subject(int condition) {
        return fields[FIELDS * condition + SUBJECT];
    }
}
