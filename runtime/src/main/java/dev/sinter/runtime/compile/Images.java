package dev.sinter.runtime.compile;

import dev.sinter.link.output.ModuleImporter;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Platform;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.NativeCompiler;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Image;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Compiles modules. It is also the command line's way to the compiler's own settings, which are not public API. */
public final class Images {
    private Images() {}

    /**
     * As {@link CompiledModule#compile}, but bad input is an {@link InputException}.
     *
     * @param cache the folder of the cache, or null. Its key knows nothing of a user's rules, and a hit dumps nothing.
     */
    public static CompiledModule compile(Source source, Settings settings, @Nullable Path cache) {
        return load(of(source, settings, cache));
    }

    /** Makes an image executable. */
    public static CompiledModule load(Image image) {
        try {
            return (CompiledModule) MethodHandles.privateLookupIn(CompiledModule.class, MethodHandles.lookup())
                    .findConstructor(CompiledModule.class, MethodType.methodType(void.class, Image.class))
                    .invokeExact(image);
        } catch (Throwable thrown) {
            throw Foreign.rethrow(thrown);
        }
    }

    public static Image of(Source source, Settings settings, @Nullable Path cache) {
        Platform.require();
        if (cache == null) {
            return compile(source, settings);
        }
        CacheEntry entry = new CacheEntry(cache, source.bytes(), settings);
        Image image = entry.read();
        if (image == null) {
            image = compile(source, settings);
            entry.write(image);
        }
        return image;
    }

    private static Image compile(Source source, Settings settings) {
        return NativeCompiler.compile(
                        ModuleImporter.load(source, settings.options().threads(), () -> {}), settings)
                .image();
    }
}
