package dev.sinter.runtime;

import dev.sinter.runtime.code.LoadedImage;
import dev.sinter.runtime.code.LoadedInstruments;
import dev.sinter.runtime.compile.Images;
import dev.sinter.runtime.os.Platform;
import dev.sinter.runtime.store.NativeStore;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Linkage;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A module as native code. Any number of threads may instantiate it at once. */
public final class CompiledModule implements AutoCloseable {
    /**
     * Something that a module needs.
     *
     * @param module the first part of its name
     * @param name the second part
     * @param type what it must be
     */
    public record Import(String module, String name, ExternType type) {}

    private static final Cleaner CLEANER = Cleaner.create();

    private final LoadedImage image;
    private final Cleaner.Cleanable release;
    private final List<Import> imports = new ArrayList<>();
    private final Map<String, ExternType> exportTypes = new LinkedHashMap<>();
    private final Map<String, Linkage.Export> exports = new HashMap<>();
    private volatile boolean isClosed;

    CompiledModule(Image compiled) {
        Linkage linkage = compiled.linkage();
        for (Linkage.Import wanted : linkage.imports()) {
            imports.add(new Import(wanted.module(), wanted.name(), Types.of(wanted.type(), linkage)));
        }
        for (Linkage.Export export : linkage.exports()) {
            exportTypes.put(export.name(), Types.of(export.type(), linkage));
            exports.put(export.name(), export);
        }
        image = new LoadedImage(compiled);
        release = CLEANER.register(this, image::release);
    }

    /** As {@link #compile(Path, CompileOptions)}, with the default options. */
    public static CompiledModule compile(Path file) throws IOException {
        return compile(file, CompileOptions.DEFAULT);
    }

    /** As {@link #compile(byte[], CompileOptions)}, for a file, which messages then name. */
    public static CompiledModule compile(Path file, CompileOptions options) throws IOException {
        return compile(new Source(file.toString(), Files.readAllBytes(file)), options);
    }

    /** As {@link #compile(byte[], CompileOptions)}, with the default options. */
    public static CompiledModule compile(byte[] module) {
        return compile(module, CompileOptions.DEFAULT);
    }

    /**
     * Validates and compiles a module in the binary format.
     *
     * @throws CompileException if it is malformed or invalid, or uses a feature that has no native code
     * @throws UnsupportedOperationException if this is not Linux on x86-64-v3
     * @throws java.io.UncheckedIOException if there is a cache, and it cannot be written
     */
    public static CompiledModule compile(byte[] module, CompileOptions options) {
        // Bytes that changed after validation could make code that leaves its sandbox.
        return compile(new Source("module", module.clone()), options);
    }

    private static CompiledModule compile(Source source, CompileOptions options) {
        Platform.require();
        try {
            return new CompiledModule(Images.of(source, options.settings(), options.cache()));
        } catch (InputException e) {
            throw new CompileException(String.valueOf(e.getMessage()));
        }
    }

    /** Returns what the module imports, in its order. {@code sinter.event} is among them, but needs no definition. */
    public List<Import> imports() {
        return Collections.unmodifiableList(imports);
    }

    /** Returns what the module exports, in its order. */
    public Map<String, ExternType> exports() {
        return Collections.unmodifiableMap(exportTypes);
    }

    /**
     * Returns the switches of its sleds.
     *
     * @throws IllegalStateException if it was compiled with neither probes nor a machine pass
     */
    public Probes probes() {
        LoadedInstruments instruments = image.instruments();
        if (instruments == null) {
            throw new IllegalStateException("the module has no probes; compile it with CompileOptions.withProbes");
        }
        return new Probes(image, instruments);
    }

    /** Returns a copy of the counters that machine passes have added, by name, in the order in which they did. */
    public Map<String, long[]> counters() {
        return image.counters();
    }

    /**
     * Adds its functions to {@code /tmp/perf-PID.map}, where Linux's {@code perf} looks for their names.
     *
     * @throws java.io.UncheckedIOException if that cannot be written
     */
    public void writePerfMap() {
        image.writePerfMap();
    }

    /** As {@link #instantiate(Imports, Caps)}, with the default caps. */
    public Instance instantiate(Imports imports) {
        return instantiate(imports, Caps.DEFAULT);
    }

    /** As {@link Store#instantiate}, in a new store. Closing the instance closes that, and so does a failure. */
    public Instance instantiate(Imports imports, Caps caps) {
        Store store = new Store(caps);
        try {
            return store.instantiate(this, imports);
        } catch (Throwable failure) {
            store.close();
            throw failure;
        }
    }

    /** Keeps the code for a store. */
    LoadedImage loadInto(NativeStore store) {
        try {
            if (isClosed) {
                throw new IllegalStateException("the module is closed");
            }
            store.use(image);
            return image;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    Linkage linkage() {
        return image.linkage();
    }

    Linkage.@Nullable Export export(String name) {
        return exports.get(name);
    }

    /**
     * Allows no more instances. Those that exist go on working, and the code is freed with the last of them. A module
     * that becomes unreachable is closed too.
     */
    @Override
    public void close() {
        isClosed = true;
        release.clean();
    }
}
