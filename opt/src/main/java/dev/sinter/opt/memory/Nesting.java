package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Which frame is the innermost open one at each effect of a body. Setting the stack pointer a constant distance below
 * a frame's root opens the frame, and setting it to the root closes it. A function that calls nothing may use a frame
 * without ever opening it.
 *
 * <p>The nesting is <em>regular</em> if frames open and close like brackets on every path, and nothing else moves the
 * stack pointer. Dynamic allocation, an over-aligned frame, a handler or a switch of stacks makes it irregular, and then nothing is
 * assumed about any of the body's frames.
 */
final class Nesting {
    /** The stack pointer is as the function found it. Other states are the roots of frames. */
    static final int OUTSIDE = -1;

    private static final int LOST = -2;

    private final Body body;
    private final ControlFlow flow;
    private final Origins origins;
    private final Effects effects;
    private final int[] before;
    private final int[] atStart;
    private boolean isRegular = true;
    private boolean isBalanced;

    Nesting(Body body, Origins origins, Effects effects) {
        this.body = body;
        this.flow = body.flow();
        this.origins = origins;
        this.effects = effects;
        before = new int[body.valueCount()];
        atStart = new int[body.blockCount()];
        sweep(true);
        if (!loopsKeepTheState()) {
            sweep(false);
        }
    }

    boolean isRegular() {
        return isRegular;
    }

    /** Whether the function always returns with the stack pointer as it found it. */
    boolean isBalanced() {
        return isBalanced;
    }

    /** The root of the innermost frame that is open just before an effect, or {@link #OUTSIDE}. */
    int openAt(int effect) {
        return before[effect];
    }

    private void sweep(boolean trustsLoops) {
        isBalanced = true;
        IntArrayList instructions = origins.effects();
        int block = Body.ENTRY;
        int state = OUTSIDE;
        for (int i = 0; i < instructions.size(); i++) {
            int instruction = instructions.getInt(i);
            if (body.block(instruction) != block) {
                block = body.block(instruction);
                state = merge(block, trustsLoops);
                atStart[block] = state;
            }
            before[instruction] = state;
            state = after(instruction, state);
            isRegular &= state != LOST && before[instruction] != LOST;
        }
        isRegular &= isBalanced;
    }

    private int merge(int block, boolean trustsLoops) {
        int state = atEnd(flow.predecessor(block, 0));
        for (int p = 1; p < flow.predecessorCount(block); p++) {
            boolean isRetreating = flow.isRetreating(flow.incomingEdge(block, p));
            if (isRetreating ? !trustsLoops : atEnd(flow.predecessor(block, p)) != state) {
                return LOST;
            }
        }
        return state;
    }

    private int atEnd(int block) {
        return before[body.last(block)];
    }

    private boolean loopsKeepTheState() {
        for (int block : flow.order()) {
            for (int p = 0; p < flow.predecessorCount(block); p++) {
                if (atStart[block] != LOST && atEnd(flow.predecessor(block, p)) != atStart[block]) {
                    return false;
                }
            }
        }
        return true;
    }

    private int after(int instruction, int state) {
        Opcode opcode = body.opcode(instruction);
        if (opcode == Opcode.GLOBAL_SET && origins.isStackPointerAccess(instruction)) {
            return afterSetting(body.operand(instruction, 0), state);
        }
        boolean isMoved = opcode.isCall() && effects.of(body, instruction).movesStack();
        isBalanced &= !(isMoved && opcode.isTryCall());
        if (Effects.returns(opcode)) {
            isBalanced &= state == OUTSIDE && !isMoved;
        }
        return isMoved || opcode.isCatch() ? LOST : state;
    }

    /**
     * LLVM knows that {@code memset} and {@code memcpy} return their first argument, and may close a frame by adding its
     * size to that result. Such a function is balanced, though its addresses cannot be followed.
     */
    private boolean isEpilogueThroughCall(int address, int root) {
        if (!Addresses.isStep(body, address)) {
            return false;
        }
        int call = body.operand(address, 0);
        if (body.opcode(call) != Opcode.CALL || body.operandCount(call) == 0) {
            return false;
        }
        int start = body.operand(call, 0);
        return origins.origin(start) == ~root && origins.offset(start) + Addresses.step(body, address) == 0;
    }

    private int afterSetting(int address, int state) {
        int offset = origins.offset(address);
        if (state >= 0 && isEpilogueThroughCall(address, state)) {
            isRegular = false;
            return before[state];
        }
        if (!origins.isFrame(origins.origin(address)) || offset == Origins.INDEXED || offset > 0) {
            return LOST;
        }
        int root = ~origins.origin(address);
        isRegular &= state == root || state == before[root];
        return offset == 0 ? before[root] : root;
    }
}
