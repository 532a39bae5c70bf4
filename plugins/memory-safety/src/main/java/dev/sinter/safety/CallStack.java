package dev.sinter.safety;

import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.Optional;

/** Keeps the stack of calls in calls.c, since no engine lets a program see its own. */
final class CallStack {
    private static final int MAX_DEPTH = 1 << 17;
    private static final int TRACE_DEPTH = 16;

    private CallStack() {}

    /**
     * Pushes at the start, with the address of any frame that has guards, and pops at each return. Popping restores the
     * depth that the function found, so an exception leaves it wrong only until the function above its handler returns.
     */
    static void push(Support support, Body body, Function function, Optional<Value> frame) {
        Builder at = body.entry().atStart();
        Value below = at.get(support.callTop);
        Value top = at.op("and", at.op("add", below, Integer.BYTES), Integer.BYTES * MAX_DEPTH - 1);
        at.set(support.callTop, top);
        long calls = support.placeOf("calls") + Integer.BYTES * TRACE_DEPTH;
        at.access("i32.store", support.shadow(), calls, top, at.constant(Type.I32, support.id(function)));
        frame.ifPresent(bottom -> {
            Builder later = bottom.after();
            String store = bottom.type() == Type.I64 ? "i64.store" : "i32.store";
            later.access(store, support.shadow(), support.placeOf("frames"), later.op("shl", top, 1), bottom);
        });
        for (Block block : body.blocks()) {
            if (block.terminator().returns()) {
                block.atEnd().set(support.callTop, below);
            }
        }
    }
}
