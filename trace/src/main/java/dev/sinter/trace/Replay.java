package dev.sinter.trace;

import dev.sinter.x64.abi.EventKind;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Pairs events into calls. A trap leaves entries without exits, and probes that are switched, or a flight recorder, can
 * leave either without the other. So an exit ends all the calls within its own, the end of a call from the host ends all
 * since its beginning, and an exit whose entry is unknown is ignored.
 */
final class Replay implements EventListener {
    /** One thread's open calls. */
    private static final class Stack {
        @Nullable
        Call top;

        long time;
        final Int2ObjectMap<Call> latestOfFunction = new Int2ObjectOpenHashMap<>(0);

        /** How many calls were open at each call from the host that is not over. */
        final IntArrayList floors = new IntArrayList(0);

        int height() {
            return top == null ? 0 : top.depth + 1;
        }

        int floor() {
            return floors.isEmpty() ? 0 : floors.topInt();
        }
    }

    private final CallListener listener;
    private final Int2ObjectMap<Stack> stacks = new Int2ObjectLinkedOpenHashMap<>();

    private Replay(CallListener listener) {
        this.listener = listener;
    }

    /** Calls that are open at the end of the trace end with their thread's last event. */
    static void run(TraceFile trace, CallListener listener) throws IOException {
        Replay replay = new Replay(listener);
        trace.read(replay);
        replay.stacks.keySet().forEach(replay::skipped);
    }

    private Stack stack(int thread, long time) {
        Stack stack = stacks.computeIfAbsent(thread, _ -> new Stack());
        stack.time = time;
        return stack;
    }

    @Override
    public void crossed(int thread, long time, EventKind kind, Subject function) {
        Stack stack = stack(thread, time);
        Call latest = stack.latestOfFunction.get(function.index());
        if (kind == EventKind.ENTRY) {
            stack.top = new Call(thread, function, time, stack.top, latest);
            stack.latestOfFunction.put(function.index(), stack.top);
            listener.began(stack.top);
        } else if (latest != null && latest.depth >= stack.floor()) {
            unwind(stack, latest.depth);
        }
    }

    @Override
    public void happened(int thread, long time, EventKind kind, String text) {
        Stack stack = stack(thread, time);
        switch (kind) {
            case CALL_IN -> stack.floors.push(stack.height());
            case CALL_OVER -> unwind(stack, stack.floors.isEmpty() ? 0 : stack.floors.popInt());
            default -> listener.happened(thread, time, kind, text);
        }
    }

    @Override
    public void skipped(int thread) {
        Stack stack = stacks.get(thread);
        if (stack != null) {
            unwind(stack, 0);
            stack.floors.clear();
        }
    }

    private void unwind(Stack stack, int height) {
        for (Call call = stack.top; call != null && call.depth >= height; call = call.caller) {
            call.end = stack.time;
            call.hostTime += call.function.isImport() ? call.selfTime() : 0;
            if (call.caller != null) {
                call.caller.calleeTime += call.totalTime();
                call.caller.hostTime += call.hostTime;
            }
            if (call.recursion == null) {
                stack.latestOfFunction.remove(call.function.index());
            } else {
                stack.latestOfFunction.put(call.function.index(), call.recursion);
            }
            stack.top = call.caller;
            listener.ended(call);
        }
    }
}
