package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.opt.memory.Addresses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/**
 * Ends the life of a value once another, a constant away from it, is there to count from; both would otherwise need a
 * register. Two pairs are known to be worth it:
 *
 * <ul>
 *   <li>The stack pointer that a function finds, and the start of its frame, which lives to the end anyway.
 *   <li>A loop's counter and its next value, when only the loop's test still needs the first. The two can then share a
 *       register, and the back edge needs no copy.
 * </ul>
 *
 * <p>Other addresses in a frame are then made from its start where they are needed.
 */
public final class Rebaser {
    private static final int NONE = Body.NONE;

    private final Body body;

    /** For each reading of a global, one more than the first value below it, once the walk has passed that. */
    private final int[] frames;

    /** For each address in a frame, its latest copy, and the stretch of code without calls or branches that has it. */
    private final int[] copies;

    private final int[] stretches;
    private int stretch = 1;

    private Rebaser(Body body) {
        this.body = body;
        frames = new int[body.valueCount()];
        copies = new int[body.valueCount()];
        stretches = new int[body.valueCount()];
    }

    /** What it replaces is left for dead-code removal. */
    public static void run(Body body) {
        Rebaser pass = new Rebaser(body);
        ControlFlow flow = body.flow();
        for (int block : flow.order()) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                pass.rebaseOnFrames(value);
                pass.recomputeSlots(value);
            }
            for (int i = 0; i < body.successorCount(block) && body.opcode(body.last(block)) == Opcode.BRANCH; i++) {
                if (flow.isRetreating(body.edge(block, i))) {
                    pass.testNextValue(body.last(block), body.edge(block, i));
                }
            }
        }
    }

    /** A frame starts in the block of its reading, so it dominates whatever use of that comes later in the walk. */
    private void rebaseOnFrames(int user) {
        boolean isStep = Addresses.isStep(body, user);
        for (int i = 0; i < body.operandCount(user); i++) {
            int reading = body.operand(user, i);
            if (body.opcode(reading) != Opcode.GLOBAL_GET) {
                continue;
            }
            int frame = frames[reading] - 1;
            if (frame == NONE) {
                if (isStep && Addresses.step(body, user) < 0 && body.block(user) == body.block(reading)) {
                    frames[reading] = user + 1;
                }
                continue;
            }
            Arithmetic make = new Arithmetic(body, user);
            long size = -Addresses.step(body, frame);
            if (isStep) {
                long offset = Addresses.step(body, user) + size;
                body.setOperand(user, 1, make.like(frame, Addresses.isSum(body, user) ? offset : -offset));
            }
            body.setOperand(user, i, isStep ? frame : make.add(frame, make.like(frame, size)));
        }
    }

    /** An address in a frame takes one operation, which is less than keeping it through a call or into another block. */
    private void recomputeSlots(int user) {
        for (int i = 0; i < body.operandCount(user); i++) {
            int slot = body.operand(user, i);
            if (slot < frames.length && isSlot(slot)) {
                if (stretches[slot] != stretch) {
                    stretches[slot] = stretch;
                    copies[slot] = body.copy(slot);
                    body.insertBefore(user, copies[slot]);
                }
                body.setOperand(user, i, copies[slot]);
            }
        }
        if (body.opcode(user).traits() == Traits.ANY_EFFECT || user == body.last(body.block(user))) {
            stretch++;
        }
    }

    private boolean isSlot(int value) {
        if (!Addresses.isStep(body, value)) {
            return false;
        }
        int base = body.operand(value, 0);
        return Addresses.isStep(body, base)
                && body.operand(base, 0) < frames.length
                && frames[body.operand(base, 0)] == base + 1;
    }

    /** Equality survives adding the same to both sides, wrapping included. */
    private void testNextValue(int branch, int backEdge) {
        int test = body.operand(branch, 0);
        Opcode opcode = body.opcode(test);
        boolean isEquality = opcode == Opcode.I32_EQ
                || opcode == Opcode.I32_NE
                || opcode == Opcode.I64_EQ
                || opcode == Opcode.I64_NE;
        if (!isEquality || !Constants.isInteger(body, body.operand(test, 1))) {
            return;
        }
        for (int i = 0; i < body.argumentCount(backEdge); i++) {
            int counter = body.parameter(body.target(backEdge), i);
            int next = body.argument(backEdge, i);
            if (body.operand(test, 0) == counter && Addresses.isStep(body, next) && body.operand(next, 0) == counter) {
                Arithmetic make = new Arithmetic(body, branch);
                long limit = body.immediate(body.operand(test, 1)) + Addresses.step(body, next);
                body.setOperand(branch, 0, make.apply(opcode, next, make.like(next, limit)));
            }
        }
    }
}
