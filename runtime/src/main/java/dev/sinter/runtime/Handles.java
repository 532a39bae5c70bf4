package dev.sinter.runtime;

import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.sinter.runtime.store.NativeStore;
import dev.sinter.runtime.store.StoreLock;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;

/** Composes the method handles that move typed values through a store's slots. The JIT makes each a straight line. */
final class Handles {
    private Handles() {}

    /** Takes the lock, writes the arguments, calls, reads the results, and releases the lock. */
    static MethodHandle forExport(Store store, ExternType.Function type, long instance, long entry, long code) {
        MethodType methodType = type.methodType();
        MethodHandle call = method(NativeStore.class, "call", void.class, long.class, long.class, long.class);
        MethodHandle body = insertArguments(call, 0, store.state, instance, entry, code);
        if (!type.results().isEmpty()) {
            body = filterReturnValue(body, resultReader(type.results()).bindTo(store.values));
        }
        for (int i = type.parameters().size() - 1; i >= 0; i--) {
            body = collectArguments(body, 0, writer(type.parameters().get(i), i).bindTo(store.values));
        }
        return locked(store.state.lock(), body.asType(methodType));
    }

    private static MethodHandle locked(StoreLock lock, MethodHandle body) {
        MethodHandle cleanUp =
                method(StoreLock.class, "release", void.class, boolean.class).bindTo(lock);
        Class<?> result = body.type().returnType();
        if (result != void.class) {
            cleanUp = collectArguments(MethodHandles.identity(result), 1, cleanUp);
        }
        MethodHandle guarded = MethodHandles.tryFinally(
                dropArguments(body, 0, boolean.class), dropArguments(cleanUp, 0, Throwable.class));
        return foldArguments(
                guarded, method(StoreLock.class, "acquire", boolean.class).bindTo(lock));
    }

    /**
     * Turns {@code (Instance, arguments...)} into {@code (Instance, Values)}, which reads the arguments and writes a
     * single result. Several results are returned.
     */
    static MethodHandle forImport(MethodHandle target, ExternType.Function type) {
        MethodHandle[] readers = new MethodHandle[type.parameters().size()];
        Arrays.setAll(readers, i -> reader(type.parameters().get(i), i));
        MethodHandle adaptor = filterArguments(target, 1, readers);
        int caller = 0;
        if (type.results().size() == 1) {
            adaptor = collectArguments(writer(type.results().getFirst(), 0), 1, adaptor);
            caller = 1;
        }
        int[] sources = new int[adaptor.type().parameterCount()];
        Arrays.fill(sources, 1);
        sources[caller] = 0;
        return permuteArguments(
                adaptor, methodType(adaptor.type().returnType(), Instance.class, Values.class), sources);
    }

    private static MethodHandle resultReader(List<WasmType> results) {
        return results.size() == 1
                ? reader(results.getFirst(), 0)
                : insertArguments(method(Values.class, "readSlots", Object[].class, List.class), 1, results);
    }

    /** {@code (Values) -> value}. */
    private static MethodHandle reader(WasmType type, int slot) {
        Class<?> carrier = type.carrier();
        if (carrier.isPrimitive()) {
            return insertArguments(method(Values.class, "get" + type.name(), carrier, int.class), 1, slot);
        }
        return insertArguments(method(Values.class, "get", Object.class, int.class, WasmType.class), 1, slot, type)
                .asType(methodType(carrier, Values.class));
    }

    /** {@code (Values, value) -> void}. */
    private static MethodHandle writer(WasmType type, int slot) {
        Class<?> carrier = type.carrier();
        if (carrier.isPrimitive()) {
            return insertArguments(method(Values.class, "set", void.class, int.class, carrier), 1, slot);
        }
        return insertArguments(
                        method(Values.class, "set", void.class, int.class, WasmType.class, Object.class), 1, slot, type)
                .asType(methodType(void.class, Values.class, carrier));
    }

    private static MethodHandle method(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + name + " in " + owner, e);
        }
    }
}
