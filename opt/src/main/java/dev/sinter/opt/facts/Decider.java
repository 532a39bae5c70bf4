package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Removes the tests whose outcome is known where they stand: comparisons, branches, selects and the cases of switches.
 * A loop's parameter that keeps a constant becomes that constant. It decides everything first and changes the body afterwards.
 */
public final class Decider {
    private static final int NONE = Body.NONE;

    // What is known of a condition. The first two are the value of a comparison.
    private static final int ZERO = 0;
    private static final int NON_ZERO = 1;
    private static final int UNKNOWN = -1;

    private final Body body;
    private final Facts facts;
    private final FactTable table;
    private final Orderings orderings;

    private final IntArrayList decided = new IntArrayList();

    /** Pairs of a loop's parameter and the constant that it starts with and keeps. */
    private final IntArrayList steady = new IntArrayList();

    /** One more than what is known of each instruction: its outcome, or the highest value of a switch's selector. */
    private final int[] outcomes;

    private Decider(Body body) {
        this.body = body;
        facts = Facts.of(body);
        table = facts.table();
        outcomes = new int[body.valueCount()];
        orderings = new Orderings(body, facts);
    }

    public static void run(Body body) {
        Decider decider = new Decider(body);
        for (int block : body.flow().order()) {
            decider.visitParameters(block);
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                decider.visit(instruction, block);
            }
        }
        decider.apply();
    }

    /** The simplifier has seen to the other parameters, but it knows nothing of what comes round a loop. */
    private void visitParameters(int block) {
        ControlFlow flow = body.flow();
        if (block == Body.ENTRY || !flow.isRetreating(flow.incomingEdge(block, flow.predecessorCount(block) - 1))) {
            return;
        }
        for (int i = 0; i < body.parameterCount(block); i++) {
            int first = body.argument(flow.incomingEdge(block, 0), i);
            if (Constants.isInteger(body, first)) {
                int row = facts.row(body.parameter(block, i));
                if (table.umin(row) == body.immediate(first) && table.umax(row) == body.immediate(first)) {
                    steady.add(body.parameter(block, i));
                    steady.add(first);
                }
            }
        }
    }

    private void visit(int instruction, int block) {
        int known = switch (body.opcode(instruction)) {
            case BRANCH -> outcomeOfUse(body.operand(instruction, 0), block);
            case SELECT -> outcomeOfUse(body.operand(instruction, 2), block);
            case SWITCH -> lastReachedCase(instruction, block);
            default -> isTest(body.opcode(instruction)) ? outcome(instruction, block) : UNKNOWN;
        };
        if (known != UNKNOWN) {
            decided.add(instruction);
            outcomes[instruction] = known + 1;
        }
    }

    private static boolean isTest(Opcode opcode) {
        return opcode == Opcode.I32_EQZ || opcode == Opcode.I64_EQZ || Relations.of(opcode) != Relations.ANY;
    }

    private int outcomeOfUse(int condition, int block) {
        return body.block(condition) == block && isTest(body.opcode(condition))
                ? outcomes[condition] - 1
                : outcome(condition, block);
    }

    private int outcome(int condition, int block) {
        Opcode opcode = body.opcode(condition);
        if (opcode == Opcode.I32_EQZ || opcode == Opcode.I64_EQZ) {
            int known = outcomeIn(facts.rowIn(body.operand(condition, 0), block));
            return known == UNKNOWN ? UNKNOWN : NON_ZERO - known;
        }
        return Relations.of(opcode) == Relations.ANY
                ? outcomeIn(facts.rowIn(condition, block))
                : compare(opcode, body.operand(condition, 0), body.operand(condition, 1), block);
    }

    private int compare(Opcode comparison, int x, int y, int block) {
        int relation = Relations.of(comparison);
        int possible = orderings.between(x, y, block);
        if (Relations.implies(possible, relation)) {
            return NON_ZERO;
        }
        if (Relations.implies(possible, Relations.negated(relation))) {
            return ZERO;
        }
        // Against an unknown value, only the ends of the range would decide anything.
        int first = facts.rowIn(x, block);
        return table.isTop(body.type(x), first)
                ? UNKNOWN
                : outcomeIn(table.result(comparison, ValueType.I32, 0, first, facts.rowIn(y, block), NONE));
    }

    private int outcomeIn(int row) {
        return table.umin(row) != 0 ? NON_ZERO : table.umax(row) == 0 ? ZERO : UNKNOWN;
    }

    private int lastReachedCase(int terminator, int block) {
        long highest = table.umax(facts.rowIn(body.operand(terminator, 0), block));
        return highest >= 0 && highest < body.caseCount(terminator) - 1 ? (int) highest : UNKNOWN;
    }

    private void apply() {
        if (decided.isEmpty() && steady.isEmpty()) {
            return;
        }
        Substitution substitution = new Substitution(body);
        for (int i = 0; i < steady.size(); i += 2) {
            int parameter = steady.getInt(i);
            int constant = body.copy(steady.getInt(i + 1));
            body.insertBefore(body.start(body.block(parameter)), constant);
            substitution.replace(parameter, constant);
        }
        for (int i = 0; i < decided.size(); i++) {
            int instruction = decided.getInt(i);
            int known = outcomes[instruction] - 1;
            int block = body.block(instruction);
            body.setCurrentLocation(body.location(instruction));
            switch (body.opcode(instruction)) {
                case BRANCH -> body.replaceByJump(block, body.edge(block, known == NON_ZERO ? 0 : 1));
                case SELECT -> substitution.replace(instruction, body.operand(instruction, known == NON_ZERO ? 0 : 1));
                case SWITCH -> shorten(instruction, known);
                default -> {
                    int constant = body.create(Opcode.I32_CONST, ValueType.I32, 0, known, 0);
                    body.insertBefore(instruction, constant);
                    substitution.replace(instruction, constant);
                }
            }
        }
        substitution.apply();
    }

    /** Makes a case the default, and drops those after it with the edges that only they took. */
    private void shorten(int terminator, int lastCase) {
        int block = body.block(terminator);
        if (lastCase == 0) {
            body.replaceByJump(block, body.edge(block, body.caseSuccessor(terminator, 0)));
            return;
        }
        int[] cases = new int[lastCase + 1];
        int[] newPositions = new int[body.successorCount(block)];
        IntArrayList edges = new IntArrayList();
        for (int i = 0; i <= lastCase; i++) {
            int position = body.caseSuccessor(terminator, i);
            if (newPositions[position] == 0) {
                edges.add(body.edge(block, position));
                newPositions[position] = edges.size();
            }
            cases[i] = newPositions[position] - 1;
        }
        body.remove(terminator);
        body.append(block, body.createSwitch(body.operand(terminator, 0), cases));
        body.detachEdges(block);
        for (int i = 0; i < edges.size(); i++) {
            body.attachEdge(block, edges.getInt(i));
        }
    }
}
