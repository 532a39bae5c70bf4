package dev.sinter.formats;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Edge;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a parameter back through all its callers, to the constant strings that it can be. */
final class Tracer {
    private record Parameter(Function function, int position) {
        // Those that records get by themselves take longer to link than this plugin takes to run.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Parameter that && function.equals(that.function) && position == that.position;
        }

        @Override
        public int hashCode() {
            return 31 * function.hashCode() + position;
        }
    }

    private final Map<Function, Optional<Body>> bodies = new HashMap<>();
    private final Set<Object> seen = new HashSet<>();
    private final Deque<Parameter> pending = new ArrayDeque<>();
    private final List<String> strings = new ArrayList<>();

    /** Empty if it can be anything else. Each character is a byte. */
    Optional<List<String>> stringsAt(Function function, int position) {
        seen.clear();
        pending.clear();
        strings.clear();
        pending.add(new Parameter(function, position));
        while (!pending.isEmpty()) {
            Parameter parameter = pending.remove();
            if (seen.add(parameter) && !traceCallers(parameter)) {
                return Optional.empty();
            }
        }
        return Optional.of(List.copyOf(strings));
    }

    private boolean traceCallers(Parameter parameter) {
        Function callee = parameter.function;
        if (callee.isAddressTaken()
                || callee.isReachableFromOutside()
                || parameter.position >= callee.signature().parameters().size()) {
            return false;
        }
        for (Function caller : callee.users()) {
            if (!bodies.containsKey(caller)) {
                bodies.put(caller, caller.body());
            }
            Optional<Body> body = requireNonNull(bodies.get(caller));
            if (body.isEmpty()) {
                return false;
            }
            for (Value call : body.get().instructions()) {
                if (call.isCall()
                        && callee.equals(call.function().orElse(null))
                        && !trace(call.operand(parameter.position), caller, body.get())) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean trace(Value argument, Function function, Body body) {
        for (Deque<Value> values = new ArrayDeque<>(List.of(argument)); !values.isEmpty(); ) {
            Value value = values.remove();
            if (!seen.add(value)) {
                continue;
            }
            int position = value.block().parameters().indexOf(value);
            if (position >= 0 && value.block().equals(body.entry())) {
                pending.add(new Parameter(function, position));
            } else if (position >= 0) {
                for (Edge edge : value.block().incoming()) {
                    values.add(edge.arguments().get(position));
                }
            } else if (value.operation().equals("select")) {
                values.addAll(value.operands().subList(0, 2));
            } else if (value.place().isEmpty() || !addString(value.place().get())) {
                return false;
            }
        }
        return true;
    }

    private boolean addString(Value.Place place) {
        Data data = place.data();
        if (!data.isReadOnly() || !data.references().isEmpty() || place.offset() < 0 || place.offset() >= data.size()) {
            return false;
        }
        String text = new String(data.bytes(), StandardCharsets.ISO_8859_1);
        int end = text.indexOf(0, (int) place.offset());
        return end >= 0 && strings.add(text.substring((int) place.offset(), end));
    }
}
