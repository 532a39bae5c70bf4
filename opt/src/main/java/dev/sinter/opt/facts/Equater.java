package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Chooses between a value and a constant where a branch has shown them to be equal. An operand becomes the constant if
 * that is no longer than reading a local. An argument becomes the value if another edge passes that too, since the two
 * can then share a local, and the edge needs no code.
 */
public final class Equater {
    private static final int NONE = Body.NONE;

    /** How many of a parameter's arguments are tried in the stead of its constant ones. */
    private static final int MAX_CANDIDATES = 4;

    private final Body body;
    private final ControlFlow flow;
    private final Facts facts;
    private final FactTable table;
    private final IntArrayList candidates = new IntArrayList();

    private Equater(Body body) {
        this.body = body;
        flow = body.flow();
        facts = Facts.of(body);
        table = facts.table();
    }

    public static void run(Body body) {
        Equater equater = new Equater(body);
        for (int block : equater.flow.order()) {
            for (int i = 0; block != Body.ENTRY && i < body.parameterCount(block); i++) {
                equater.preferValues(block, i);
            }
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                equater.preferConstants(instruction, block);
            }
        }
    }

    private void preferConstants(int instruction, int block) {
        for (int i = 0; i < body.operandCount(instruction); i++) {
            int operand = body.operand(instruction, i);
            if (!facts.conditions().mention(operand)) {
                continue;
            }
            int row = facts.rowIn(operand, block);
            Opcode opcode = Constants.opcode(body.type(operand));
            if (table.isExact(row) && ByteSizes.of(opcode, table.umin(row)) <= ByteSizes.LOCAL_ACCESS) {
                body.setCurrentLocation(body.location(instruction));
                int constant = body.create(opcode, body.type(operand), 0, table.umin(row), 0);
                body.insertBefore(instruction, constant);
                body.setOperand(instruction, i, constant);
            }
        }
    }

    private void preferValues(int block, int index) {
        candidates.clear();
        for (int i = 0; i < flow.predecessorCount(block) && candidates.size() < MAX_CANDIDATES; i++) {
            int argument = body.argument(flow.incomingEdge(block, i), index);
            if (!Constants.isInteger(body, argument) && !candidates.contains(argument)) {
                candidates.add(argument);
            }
        }
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int edge = flow.incomingEdge(block, i);
            int constant = body.argument(edge, index);
            if (Constants.isInteger(body, constant)) {
                body.setArgument(edge, index, candidateEqualTo(constant, edge));
            }
        }
    }

    /** A candidate that equals the constant on an edge, or else the constant. */
    private int candidateEqualTo(int constant, int edge) {
        for (int i = 0; i < candidates.size(); i++) {
            int candidate = candidates.getInt(i);
            if (flow.dominators().dominates(body.block(candidate), body.source(edge))) {
                int row = facts.rowOnEdge(candidate, edge);
                if (table.isExact(row) && table.umin(row) == body.immediate(constant)) {
                    return candidate;
                }
            }
        }
        return constant;
    }
}
