package dev.sinter.cli;

import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.compile.Images;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One way to compile to native code in this process, with every check of the compiler's own turned on.
 *
 * @param level as a flag
 */
record NativeBuild(String level, Bounds bounds, boolean isInterruptible, List<String> skippedPasses) {
    static final List<String> LEVELS = List.of("-O0", "-O1", "-O2", "-O3", "-Os");

    /** Each level of the Java API, with each kind of bounds. */
    static List<NativeBuild> all() {
        return Stream.of("-O0", "-O1", "-O2", "-O3")
                .flatMap(level ->
                        Stream.of(Bounds.values()).map(bounds -> new NativeBuild(level, bounds, false, List.of())))
                .toList();
    }

    Settings settings() {
        Level parsed = Level.valueOf(level.substring(1).toUpperCase(Locale.ROOT));
        Options options =
                new Options(parsed, 1, RuleBook.standard(), Set.copyOf(skippedPasses), Set.of(), true, _ -> {});
        return new Settings(options, bounds, isInterruptible);
    }

    CompiledModule compile(Source source) {
        return Images.compile(source, settings(), null);
    }

    CompiledModule compile(Path file) throws IOException {
        return compile(new Source(file.toString(), Files.readAllBytes(file)));
    }

    @Override
    public String toString() {
        return level + " --bounds=" + bounds.name().toLowerCase(Locale.ROOT)
                + (isInterruptible ? ", interruptible" : "");
    }
}
