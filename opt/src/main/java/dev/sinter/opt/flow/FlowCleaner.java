package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;

/** Removes the control flow that decides nothing: empty blocks, idle branches, parameters with one value, and jumps. */
public final class FlowCleaner {
    private static final int NONE = Body.NONE;

    private FlowCleaner() {}

    public static void run(Body body) {
        if (body.flow().order().length == 1) {
            return;
        }
        EmptyBlocks.bypass(body);
        boolean droppedConditions = removeIdleBranches(body);
        Substitution substitution = new Substitution(body);
        for (int block : body.flow().order()) {
            if (block != Body.ENTRY && body.parameterCount(block) > 0) {
                removeIdleParameters(body, block, substitution);
            }
        }
        mergeChains(body);
        substitution.apply();
        if (droppedConditions) {
            DeadCode.remove(body);
        }
    }

    private static boolean removeIdleBranches(Body body) {
        boolean changed = false;
        for (int block : body.flow().order()) {
            if (body.endsInChoice(block) && allEdgesAgree(body, block)) {
                body.replaceByJump(block, body.edge(block, 0));
                changed = true;
            }
        }
        return changed;
    }

    private static boolean allEdgesAgree(Body body, int block) {
        int first = body.edge(block, 0);
        for (int successor = 1; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            if (body.target(edge) != body.target(first)) {
                return false;
            }
            for (int i = 0; i < body.argumentCount(edge); i++) {
                if (body.argument(edge, i) != body.argument(first, i)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void removeIdleParameters(Body body, int block, Substitution substitution) {
        boolean hasIdle = false;
        for (int i = 0; i < body.parameterCount(block); i++) {
            int only = onlyValue(body, block, i, substitution);
            if (only != NONE) {
                substitution.replace(body.parameter(block, i), only);
                hasIdle = true;
            }
        }
        if (hasIdle) {
            body.retainParameters(block, parameter -> substitution.resolve(parameter) == parameter);
        }
    }

    /** The one value, besides itself, that a parameter ever receives; or NONE. */
    private static int onlyValue(Body body, int block, int index, Substitution substitution) {
        ControlFlow flow = body.flow();
        int only = NONE;
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int value = substitution.resolve(body.argument(flow.incomingEdge(block, p), index));
            if (value != body.parameter(block, index) && value != only) {
                if (only != NONE) {
                    return NONE;
                }
                only = value;
            }
        }
        return only;
    }

    /** Joins each block to the one that it jumps to, where nothing else goes there. Such a block has no parameters. */
    private static void mergeChains(Body body) {
        ControlFlow flow = body.flow();
        for (int block : flow.order()) {
            while (body.last(block) != NONE
                    && body.opcode(body.last(block)) == Opcode.JUMP
                    && flow.predecessorCount(body.successor(block, 0)) == 1) {
                int next = body.successor(block, 0);
                int jump = body.last(block);
                while (body.first(next) != NONE) {
                    body.moveBefore(jump, body.first(next));
                }
                body.remove(jump);
                Edits.moveEdges(body, next, block);
            }
        }
    }
}
