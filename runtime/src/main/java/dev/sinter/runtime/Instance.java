package dev.sinter.runtime;

import dev.sinter.runtime.bridge.Interfaces;
import dev.sinter.runtime.store.NativeInstance;
import dev.sinter.runtime.wasi.Session;
import dev.sinter.x64.image.Linkage;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An instantiated module. Each method that takes a name throws {@link IllegalArgumentException} unless it fits. */
public final class Instance implements AutoCloseable {
    private final Store store;
    private final CompiledModule module;
    private final NativeInstance state;

    /** A host function may well ask for its caller's memory on every call. */
    private final Map<String, Extern> found = new ConcurrentHashMap<>();

    /** Null unless it imports a function of {@link Wasi}. */
    @Nullable
    Session wasi;

    Instance(Store store, CompiledModule module, List<ImportedFunction> functions) {
        this.store = store;
        this.module = module;
        this.state = new NativeInstance(store.state, module.loadInto(store.state), index -> {
            ImportedFunction function = functions.get(index);
            Objects.requireNonNull(function.binding()).call(this, function);
        });
    }

    NativeInstance state() {
        return state;
    }

    /** Returns the store, in which more instances can be linked to this one. */
    public Store store() {
        return store;
    }

    /** Returns all the exports, in the module's order. */
    public Map<String, Extern> exports() {
        store.state.lock().requireOpen();
        Map<String, Extern> exports = new LinkedHashMap<>();
        for (String name : module.exports().keySet()) {
            exports.put(name, export(name, Extern.class, "export"));
        }
        return Collections.unmodifiableMap(exports);
    }

    /** Returns an exported function. */
    public WasmFunction function(String name) {
        return export(name, WasmFunction.class, "function");
    }

    /** Returns an exported memory. */
    public Memory memory(String name) {
        return export(name, Memory.class, "memory");
    }

    /** Returns an exported table. */
    public Table table(String name) {
        return export(name, Table.class, "table");
    }

    /** Returns an exported tag. */
    public Tag tag(String name) {
        return export(name, Tag.class, "tag");
    }

    /** Returns an exported global. */
    public Global global(String name) {
        return export(name, Global.class, "global");
    }

    /**
     * Implements an interface. Each abstract method calls the exported function of its name, and must have that
     * function's {@linkplain ExternType.Function#methodType method type}. On the module path, the interface must be
     * public in an exported package, or its package open to {@code dev.sinter.runtime}.
     */
    public <T> T as(Class<T> type) {
        return Interfaces.implement(type, (name, wanted) -> {
            WasmFunction function = function(name);
            if (!wanted.equals(function.type().methodType())) {
                throw new IllegalArgumentException(type.getName() + "." + name + " is " + wanted
                        + ", and the export needs " + function.type().methodType());
            }
            return function.handle();
        });
    }

    private <T extends Extern> T export(String name, Class<T> kind, String noun) {
        store.state.lock().requireOpen();
        Extern extern = found.get(name);
        if (extern == null) {
            Linkage.Export export = module.export(name);
            ExternType type = module.exports().get(name);
            if (export == null || type == null) {
                throw new IllegalArgumentException("the module exports no " + noun + " named \"" + name + "\"");
            }
            extern = store.locked(() -> store.externAt(state.locate(export), type));
            found.put(name, extern);
        }
        if (!kind.isInstance(extern)) {
            throw new IllegalArgumentException("the export \"" + name + "\" is no " + noun + ", but "
                    + module.exports().get(name));
        }
        return kind.cast(extern);
    }

    /** {@linkplain Store#close Closes the store}, and so every other instance in it too. */
    @Override
    public void close() {
        store.close();
    }
}
