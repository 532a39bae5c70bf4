package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Sends edges straight past blocks that do nothing but jump on. */
final class EmptyBlocks {
    private final Body body;
    private final Parameters parameters;
    private final ControlFlow flow;

    /** For a block's parameter, its uses other than as arguments of that block's own jump. Counted only if needed. */
    private final int[] otherUses;

    private final boolean[] isBypassed;

    /** Whether a block is to take the constants of a successor that is bypassed. */
    private final boolean[] inheritsConstants;

    private EmptyBlocks(Body body) {
        this.body = body;
        parameters = new Parameters(body);
        flow = body.flow();
        otherUses = mayBypassParameters() ? Uses.count(body) : IntArrays.EMPTY_ARRAY;
        isBypassed = new boolean[body.blockCount()];
        inheritsConstants = new boolean[body.blockCount()];
    }

    /** Later blocks go first, so that an edge crosses a whole chain of them in one step. */
    static void bypass(Body body) {
        EmptyBlocks pass = new EmptyBlocks(body);
        int[] order = pass.flow.order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            int block = order[rank];
            boolean isEmpty = rank > 0 && pass.isEmpty(block);
            for (int i = 0; i < body.successorCount(block); i++) {
                if (pass.isBypassed[body.successor(block, i)]) {
                    pass.parameters.bypass(body.edge(block, i));
                }
            }
            pass.isBypassed[block] = isEmpty && pass.prepare(block);
        }
        pass.moveConstants();
    }

    private boolean mayBypassParameters() {
        for (int block : flow.order()) {
            if (block != Body.ENTRY && body.parameterCount(block) > 0 && onlyJumps(block)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the block has only constants and a jump, and nothing after it uses its parameters. */
    private boolean isEmpty(int block) {
        if (!onlyJumps(block)) {
            return false;
        }
        int edge = body.edge(block, 0);
        for (int i = 0; body.parameterCount(block) > 0 && i < body.argumentCount(edge); i++) {
            otherUses[body.argument(edge, i)] -= body.block(body.argument(edge, i)) == block ? 1 : 0;
        }
        for (int i = 0; i < body.parameterCount(block); i++) {
            if (otherUses[body.parameter(block, i)] != 0) {
                return false;
            }
        }
        return !flow.isRetreating(flow.incomingEdge(block, flow.predecessorCount(block) - 1));
    }

    /** Constants aside. */
    private boolean onlyJumps(int block) {
        int instruction = body.first(block);
        while (body.opcode(instruction).has(Traits.CONSTANT)) {
            instruction = body.next(instruction);
        }
        return body.opcode(instruction) == Opcode.JUMP;
    }

    /** Leaves the constants to the only predecessor. Where there are several, a block with constants stays for them. */
    private boolean prepare(int block) {
        boolean hasConstants = inheritsConstants[block] || body.first(block) != body.last(block);
        if (flow.predecessorCount(block) > 1) {
            int edge = body.edge(block, 0);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                if (body.opcode(body.argument(edge, i)).has(Traits.CONSTANT)) {
                    return false;
                }
            }
            return !hasConstants;
        }
        inheritsConstants[flow.predecessor(block, 0)] |= hasConstants;
        return true;
    }

    /** Each constant moves once, to the nearest block that stays, however long the chain of bypassed ones is. */
    private void moveConstants() {
        int[] heirs = new int[body.blockCount()];
        for (int block : flow.order()) {
            heirs[block] = isBypassed[block] ? heirs[flow.predecessor(block, 0)] : block;
            if (isBypassed[block]) {
                Edits.moveContents(body, block, heirs[block]);
            }
        }
    }
}
