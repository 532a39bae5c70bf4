package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.function.IntPredicate;

/**
 * Removes the instructions and block parameters on which no effect depends. It marks from the effects, so values that
 * only feed each other around a loop go too. An instruction that may trap is an effect.
 */
public final class DeadCode {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final boolean[] isLive;
    private final int[] parameterIndices;
    private final int[] pending;
    private int pendingCount;

    private DeadCode(Body body) {
        this.body = body;
        flow = body.flow();
        isLive = new boolean[body.valueCount()];
        parameterIndices = new int[body.valueCount()];
        pending = new int[body.valueCount()];
    }

    public static void remove(Body body) {
        DeadCode pass = new DeadCode(body);
        for (int block : pass.flow.order()) {
            pass.markEffects(block);
        }
        while (pass.pendingCount > 0) {
            pass.markInputs(pass.pending[--pass.pendingCount]);
        }
        IntPredicate isLive = value -> pass.isLive[value];
        for (int block : pass.flow.order()) {
            if (block != Body.ENTRY && body.parameterCount(block) > 0) {
                body.retainParameters(block, isLive);
            }
            pass.sweep(block);
        }
    }

    private void markEffects(int block) {
        for (int i = 0; i < body.parameterCount(block); i++) {
            parameterIndices[body.parameter(block, i)] = i;
        }
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            if (body.opcode(instruction).has(Traits.OBSERVABLE)) {
                mark(instruction);
            }
        }
    }

    private void mark(int value) {
        if (!isLive[value]) {
            isLive[value] = true;
            pending[pendingCount++] = value;
        }
    }

    private void markInputs(int value) {
        for (int i = body.operandCount(value) - 1; i >= 0; i--) {
            mark(body.operand(value, i));
        }
        if (body.opcode(value) == Opcode.PARAMETER) {
            int block = body.block(value);
            for (int p = 0; p < flow.predecessorCount(block); p++) {
                mark(body.argument(flow.incomingEdge(block, p), parameterIndices[value]));
            }
        }
    }

    private void sweep(int block) {
        for (int instruction = body.first(block), next; instruction != NONE; instruction = next) {
            next = body.next(instruction);
            if (!isLive[instruction]) {
                body.remove(instruction);
            }
        }
    }
}
