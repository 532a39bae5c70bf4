package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the whole program shows before it is changed: who calls whom, who may release memory, and what parameters point to. */
final class Survey {
    /** No more bytes than these are proven for a parameter, which bounds the steps of a recursion that advances it. */
    private static final long MAX_EXTENT = 4096;

    /** An argument that has {@code bytes} behind it; or, if it is made from a parameter, that many fewer than that has. */
    private record Argument(Function callee, int position, int parameter, long bytes) {}

    private record Summary(Set<Function> callees, boolean callsIndirectly, List<Argument> arguments) {}

    private final Map<Function, Summary> summaries = new ConcurrentHashMap<>();
    private final Set<Function> open = new HashSet<>();
    private final Set<Function> callbacks = new HashSet<>();
    private final List<Function> opaque = new ArrayList<>();
    private final Set<Function> releasing = new HashSet<>();
    private final Map<Function, long[]> extents = new HashMap<>();

    Survey(Program program, Set<Function> allocators) {
        program.forEachFunction(function ->
                function.body().ifPresent(body -> summaries.put(function, summarise(body, program))));
        for (Function function : program.functions()) {
            if (function.isReachableFromOutside() || function.isAddressTaken()) {
                open.add(function);
            }
            if (function.isReachableFromOutside() && function.isAddressTaken()) {
                callbacks.add(function);
            }
            if (!hasBody(function) && function.size() > 0) {
                opaque.add(function);
                function.references().stream()
                        .filter(Function.class::isInstance)
                        .forEach(callee -> open.add((Function) callee));
            }
        }
        findReleasing(program.functions(), allocators);
        findExtents(program.functions());
    }

    private static Summary summarise(Body body, Program program) {
        Origins origins = new Origins(body, program, new long[0]);
        Set<Function> callees = new LinkedHashSet<>();
        List<Argument> arguments = new ArrayList<>();
        boolean callsIndirectly = false;
        for (Value call : body.instructions()) {
            if (call.isCall() && call.function().isEmpty()) {
                callsIndirectly = true;
            } else if (call.isCall()) {
                Function callee = call.function().get();
                callees.add(callee);
                for (int position = 0; position < call.operands().size(); position++) {
                    arguments.add(describe(callee, position, call.operand(position), origins, body));
                }
            }
        }
        return new Summary(callees, callsIndirectly, arguments);
    }

    private static Argument describe(Function callee, int position, Value operand, Origins origins, Body body) {
        Origins.Pointer pointer = origins.resolve(operand);
        int parameter = body.entry().parameters().indexOf(pointer.base());
        return parameter >= 0 && pointer.offset() >= 0
                ? new Argument(callee, position, parameter, pointer.offset())
                : new Argument(callee, position, -1, origins.bytesAt(pointer));
    }

    private void findReleasing(List<Function> functions, Set<Function> allocators) {
        Map<Function, List<Function>> callers = new HashMap<>();
        Deque<Function> pending = new ArrayDeque<>();
        for (Function function : functions) {
            Summary summary = summaries.get(function);
            callees(function)
                    .forEach(callee -> callers.computeIfAbsent(callee, _ -> new ArrayList<>())
                            .add(function));
            if (allocators.contains(function)
                    || (summary == null ? Wasi.nameOf(function).isEmpty() : summary.callsIndirectly)) {
                pending.add(function);
            }
        }
        while (!pending.isEmpty()) {
            Function function = pending.remove();
            if (releasing.add(function)) {
                pending.addAll(callers.getOrDefault(function, List.of()));
            }
        }
    }

    /** The greatest fixed point. A global or a caller's frame outlives the call, which a block of the heap need not. */
    private void findExtents(List<Function> functions) {
        for (Function function : functions) {
            long[] bytes = new long[function.signature().parameters().size()];
            Arrays.fill(bytes, open.contains(function) ? 0 : MAX_EXTENT);
            extents.put(function, bytes);
        }
        SequencedSet<Function> pending = new LinkedHashSet<>(functions);
        while (!pending.isEmpty()) {
            Function caller = pending.removeFirst();
            Summary summary = summaries.get(caller);
            for (Argument argument : summary == null ? List.<Argument>of() : summary.arguments) {
                long bytes = argument.parameter < 0
                        ? argument.bytes
                        : Math.max(extentsOf(caller)[argument.parameter] - argument.bytes, 0);
                if (bytes < extentsOf(argument.callee)[argument.position]) {
                    extentsOf(argument.callee)[argument.position] = bytes;
                    pending.add(argument.callee);
                }
            }
        }
    }

    boolean hasBody(Function function) {
        return summaries.containsKey(function);
    }

    /** The functions that have code, but no SSA form. */
    List<Function> opaque() {
        return opaque;
    }

    Set<Function> callees(Function function) {
        Summary summary = summaries.get(function);
        return summary == null ? Set.of() : summary.callees;
    }

    /** Whether each call that reaches it is a direct one in a function that has a body. */
    boolean isCalledOnlyDirectly(Function function) {
        return !open.contains(function);
    }

    /** Whether the host may call it through a table. */
    boolean isCallback(Function function) {
        return callbacks.contains(function);
    }

    /** Whether a call may poison bytes that the caller could touch before it. */
    boolean mayRelease(Value call) {
        return call.function().map(releasing::contains).orElse(true);
    }

    /** For each parameter, how many bytes may be touched at it throughout every call. */
    long[] extentsOf(Function function) {
        return requireNonNull(extents.get(function));
    }
}
