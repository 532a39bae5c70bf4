package dev.sinter.safety;

import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.List;
import java.util.Optional;

/** Keeps the stack of calls in calls.c, since no engine lets a program see its own. */
final class CallStack {
    private static final int MAX_DEPTH = 1 << 17;
    private static final int TRACE_DEPTH = 16;

    private CallStack() {}

    /**
     * Pushes at the start, with the address of any frame that has guards, and pops at each return. A handler pops what was unwound. The
     * result says where the function's entry is.
     */
    static Value push(Support support, Body body, Function function, Optional<Value> frame) {
        Builder at = body.entry().atStart();
        Value below = at.get(support.callTop);
        Value top = at.op("and", at.op("add", below, Integer.BYTES), Integer.BYTES * MAX_DEPTH - 1);
        at.set(support.callTop, top);
        setEntry(support, at, top, support.id(function));
        frame.ifPresent(bottom -> {
            Builder later = bottom.after();
            String store = bottom.type() == Type.I64 ? "i64.store" : "i32.store";
            later.access(store, support.shadow(), support.placeOf("frames"), later.op("shl", top, 1), bottom);
        });
        for (Block block : body.blocks()) {
            if (block.terminator().returns()) {
                block.atEnd().set(support.callTop, below);
            }
            if (block.isHandler()) {
                block.atStart().set(support.callTop, top);
            }
        }
        return top;
    }

    /** If any of a function's calls has a line, each changes the function's entry to say where it is. */
    static void notePlaces(Support support, Value top, List<Value> calls, Places places) {
        if (calls.stream().anyMatch(call -> places.entryFor(call) != places.entry())) {
            calls.forEach(call -> setEntry(support, call.before(), top, places.entryFor(call)));
        }
    }

    private static void setEntry(Support support, Builder at, Value top, int entry) {
        long calls = support.placeOf("calls") + Integer.BYTES * TRACE_DEPTH;
        at.access("i32.store", support.shadow(), calls, top, at.constant(Type.I32, entry));
    }
}
