package dev.sinter.cli;

import dev.sinter.driver.MachinePasses;
import dev.sinter.machine.MachinePass;
import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.compile.Images;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.instrument.ProbeChoice;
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
 * @param pass null, or one that runs beside probes on all functions, all of them switched on
 */
record NativeBuild(String level, Bounds bounds, boolean isInterruptible, List<String> skippedPasses, MachinePass pass) {
    static final List<String> LEVELS = List.of("-O0", "-O1", "-O2", "-O3", "-Os");

    NativeBuild(String level, Bounds bounds, boolean isInterruptible, List<String> skippedPasses) {
        this(level, bounds, isInterruptible, skippedPasses, null);
    }

    NativeBuild with(MachinePass machinePass) {
        return new NativeBuild(level, bounds, isInterruptible, skippedPasses, machinePass);
    }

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
        Settings plain = new Settings(options, bounds, isInterruptible);
        return pass == null ? plain : plain.with(ProbeChoice.ALL).with(List.of(MachinePasses.embedded(pass)));
    }

    CompiledModule compile(Source source) {
        CompiledModule module = Images.compile(source, settings(), null);
        if (pass != null) {
            module.probes().setEnabled(true);
        }
        return module;
    }

    CompiledModule compile(Path file) throws IOException {
        return compile(new Source(file.toString(), Files.readAllBytes(file)));
    }

    @Override
    public String toString() {
        return level + " --bounds=" + bounds.name().toLowerCase(Locale.ROOT)
                + (isInterruptible ? ", interruptible" : "") + (pass == null ? "" : ", instrumented");
    }
}
