package dev.sinter.runtime;

import dev.sinter.runtime.bridge.Interfaces;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What modules may import, by name. A module takes what it needs and ignores the rest, and a later definition replaces
 * an earlier one. Once it no longer changes, any number of threads may instantiate with it.
 */
public final class Imports {
    /** Each is an {@link Extern} or a {@link Binding}. */
    private final Map<String, Map<String, Object>> modules = new HashMap<>();

    /** Makes an empty set. */
    public Imports() {}

    /** Defines a function with boxed values. Returns this set. */
    public Imports function(String module, String name, ExternType.Function type, HostFunction function) {
        return define(module, name, new Binding.Boxed(Objects.requireNonNull(type), Objects.requireNonNull(function)));
    }

    /**
     * Defines a function that boxes nothing. The handle must have the import's {@linkplain
     * ExternType.Function#methodType method type}, or that with the calling {@link Instance} as an extra first
     * parameter. Otherwise it is like a {@link HostFunction}. Returns this set.
     */
    public Imports function(String module, String name, MethodHandle function) {
        return define(module, name, new Binding.Typed(function));
    }

    /**
     * As {@link #function(String, String, MethodHandle)}, for the one abstract method of an interface, and so for a
     * lambda. The interface must be accessible as {@link Instance#as} says. Returns this set.
     */
    public <T> Imports function(String module, String name, Class<T> type, T function) {
        return function(module, name, Interfaces.onlyMethod(type).bindTo(Objects.requireNonNull(function)));
    }

    /** Defines a function, memory, table, global or tag. Only a shared memory serves other stores than its own. Returns this set. */
    public Imports add(String module, String name, Extern extern) {
        return define(module, name, Objects.requireNonNull(extern));
    }

    /** Defines all the exports of an instance, under their own names. Returns this set. */
    public Imports addAll(String module, Instance instance) {
        instance.exports().forEach((name, extern) -> add(module, name, extern));
        return this;
    }

    Imports define(String module, String name, Object definition) {
        modules.computeIfAbsent(Objects.requireNonNull(module), _ -> new HashMap<>())
                .put(Objects.requireNonNull(name), definition);
        return this;
    }

    boolean hasModule(String module) {
        return modules.containsKey(module);
    }

    @Nullable
    Object find(String module, String name) {
        return modules.getOrDefault(module, Map.of()).get(name);
    }
}
