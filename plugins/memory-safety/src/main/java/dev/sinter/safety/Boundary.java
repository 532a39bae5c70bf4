package dev.sinter.safety;

import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where the program meets its host. Buffers for WASI are checked. Any other host may grow the memory, keep a block's only
 * pointer, or abandon calls, and none of that may lead to a report.
 */
final class Boundary {
    private final Support support;
    private final Map<Function, Function> wrappers = new HashMap<>();
    private final Set<Function> callbacks = new HashSet<>();

    Boundary(Support support, List<Function> functions, Survey survey) {
        this.support = support;
        for (Function function : functions) {
            if (function.importedAs().isPresent() && isWrappable(function)) {
                wrappers.put(
                        function,
                        support.add(function.name(), function.signature(), (at, in) -> callImport(at, function, in)));
            } else if (survey.isCallback(function) && support.memory().isReachableFromOutside()) {
                callbacks.add(function);
            }
        }
    }

    private static boolean isWrappable(Function function) {
        return !function.signature().parameters().contains(Type.OTHER)
                && !function.signature().results().contains(Type.OTHER);
    }

    /** What checked code calls in place of a function. */
    Function standInFor(Function callee) {
        return wrappers.getOrDefault(callee, callee);
    }

    /** Whether the host can call it through a table, and so past the wrappers of exports. */
    boolean isCallback(Function function) {
        return callbacks.contains(function);
    }

    private List<Value> callImport(Builder at, Function function, List<Value> parameters) {
        Value[] arguments = parameters.toArray(Value[]::new);
        if (function.equals(support.wasi().exit())) {
            arguments[0] = support.call(at, "finish", arguments[0]).getFirst();
        }
        support.wasi().buffersOf(function).forEach(buffer -> check(at, function, buffer, parameters));
        if (!Wasi.nameOf(function).isEmpty()) {
            return at.call(function, arguments);
        }
        handOut(at, parameters);
        List<Value> results = at.call(function, arguments);
        support.call(at, "cover");
        return results;
    }

    private void check(Builder at, Function function, Wasi.Buffer buffer, List<Value> parameters) {
        Value start = parameters.get(buffer.pointer());
        Value count = buffer.count() < 0
                ? at.constant(Type.I64, 1)
                : Support.convert(at, parameters.get(buffer.count()), Type.I64);
        if (buffer.size() == Wasi.Buffer.VECTOR) {
            Value width = at.constant(Type.I32, start.type() == Type.I64 ? Long.BYTES : Integer.BYTES);
            Value site = at.constant(Type.I64, support.site(support.id(function), 0, 0, buffer.isWritten()));
            support.call(at, "check_buffers", start, count, width, site);
        } else {
            support.checkRange(at, start, at.op("mul", count, buffer.size()), function, buffer.isWritten());
        }
    }

    private void handOut(Builder at, List<Value> values) {
        for (Value value : values) {
            if (support.settings().findsLeaks() && value.type() == support.address()) {
                support.call(at, "handed_out", value);
            }
        }
    }

    void wrapExports() {
        support.program().exports().forEach((name, member) -> {
            if (member instanceof Function function && isWrappable(function)) {
                support.program()
                        .export(
                                name,
                                support.add(
                                        name, function.signature(), (at, in) -> callExport(at, name, function, in)));
            }
        });
    }

    private List<Value> callExport(Builder at, String name, Function function, List<Value> parameters) {
        support.call(at, "enter");
        List<Value> results = at.call(function, parameters.toArray(Value[]::new));
        handOut(at, results);
        if (name.equals("_start")) {
            Value status = support.call(at, "finish", at.constant(Type.I32, 0)).getFirst();
            at.when(status).call(support.wasi().exit(), status);
        }
        return results;
    }
}
