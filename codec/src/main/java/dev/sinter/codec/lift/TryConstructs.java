package dev.sinter.codec.lift;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;

/** Turns both forms of exception handling into {@link Handlers}. A handler that nothing can reach is dead code. */
final class TryConstructs {
    private static final int NONE = Body.NONE;
    private static final int ANY_TAG = InstructionReader.ABSENT;

    private final Body body;
    private final Operations stack;
    private final Constructs flow;
    private final Budget budget;

    TryConstructs(Body body, Operations stack, Constructs flow) {
        this.body = body;
        this.stack = stack;
        this.flow = flow;
        budget = new Budget(body);
    }

    /** Opens a {@code try}, which has no clauses so far, or a {@code try_table}. */
    void open(FunctionType type, int[] clauses) {
        Frame frame = flow.openBlock(type);
        frame.clauses = clauses;
        frame.thrown = new ThrowSites();
        frame.guard = frame.thrown;
    }

    void call(Opcode opcode) {
        ThrowSites guard = flow.label(0).guard;
        if (guard == null) {
            stack.translate(flow.block, opcode);
            return;
        }
        int call = stack.translate(flow.block, opcode.asTryCall());
        guard.add(flow.block);
        flow.follow(body.addEdge(flow.block, NONE));
        stack.pickResults(flow.block, call);
    }

    /** Translates {@code throw} or {@code throw_ref}. */
    void raise(Opcode opcode) {
        stack.translate(flow.block, opcode);
        ThrowSites guard = flow.label(0).guard;
        if (guard != null) {
            guard.add(flow.block);
        }
        flow.block = NONE;
    }

    void rethrow(Frame catching) {
        stack.push(catching.caught);
        raise(Opcode.THROW_REF);
    }

    void startCatch(int tag) {
        Frame frame = flow.label(0);
        frame.guard = flow.label(1).guard;
        if (enterHandler(frame, tag, Handlers.LEGACY)) {
            frame.caught = stack.pop();
        }
    }

    /** Ends a construct that has been taken off the labels. What it has not caught is thrown within another. */
    void close(Frame frame, Frame receiver) {
        for (int i = 0; i < frame.clauses.length; i += 3) {
            if (enterHandler(frame, frame.clauses[i + 1], 0)) {
                if ((frame.clauses[i] & InstructionReader.CATCH_WITH_REFERENCE) == 0) {
                    stack.pop();
                }
                flow.jump(flow.label(frame.clauses[i + 2]));
            }
        }
        if (receiver.guard != null) {
            receiver.guard.addAll(requireNonNull(frame.thrown));
        }
        flow.close(frame);
    }

    /** Returns whether anything reaches the handler. Its results are then on the stack. */
    private boolean enterHandler(Frame frame, int tag, long form) {
        flow.leave(frame);
        int[] sites = requireNonNull(frame.thrown).offerTo(tag);
        if (sites.length == 0) {
            return false;
        }
        budget.spend((long) Handlers.STEPS_PER_EDGE * sites.length);
        int handler = body.addBlock();
        int firstSite = handler;
        for (int site : sites) {
            body.addEdge(site, handler);
            firstSite = Math.min(firstSite, site);
        }
        flow.enter(handler, firstSite);
        stack.truncate(frame.height);
        Opcode opcode = tag == ANY_TAG ? Opcode.CATCH_ALL : Opcode.CATCH;
        stack.pickResults(handler, stack.append(handler, opcode, ValueType.TUPLE, 0, Math.max(tag, 0), form));
        return true;
    }
}
