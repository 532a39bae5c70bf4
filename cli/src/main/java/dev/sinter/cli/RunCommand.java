package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.NativeJob;
import dev.sinter.driver.Stages;
import dev.sinter.runtime.Caps;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.Wasi;
import dev.sinter.runtime.WasmException;
import dev.sinter.runtime.compile.Images;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter run}. What the program sees, and how it ends, is as with an executable from {@code compile}. */
@Command(
        name = "run",
        description = "Compile a WASI command to x86-64 code, and run it.",
        customSynopsis = "sinter run [OPTION]... MODULE [-- ARGUMENT...]",
        sortOptions = false)
final class RunCommand implements Commands.Action {
    /** What a shell gives for {@code abort()}. */
    static final int TRAPPED = 134;

    private static final int INNER_FRAMES = 24;
    private static final int OUTER_FRAMES = 8;

    @Parameters(index = "0", paramLabel = "MODULE", description = "A module in the binary format, or a saved program.")
    Path input = Path.of("");

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "An argument for the program.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = "--dir",
            paramLabel = "HOST[::GUEST]",
            description = "Let the program reach the folder HOST, under the name GUEST.")
    List<String> folders = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "Give the program a variable: this value, or else the one that it has here.")
    List<String> variables = new ArrayList<>();

    @Option(names = "--cache", paramLabel = "DIR", description = "Keep the compiled code in DIR, for later runs.")
    @Nullable
    Path cache;

    @Mixin
    CapFlags capFlags = new CapFlags();

    @Mixin
    WatchFlags watchFlags = new WatchFlags();

    @Mixin
    NativeFlags flags = new NativeFlags();

    @Override
    public int run(Console console) {
        Caps caps = capFlags.caps();
        Wasi wasi = new Wasi().arguments(input.toString()).arguments(arguments.toArray(new String[0]));
        for (String folder : folders) {
            addFolder(wasi, folder);
        }
        for (String variable : variables) {
            addVariable(wasi, variable);
        }
        try (CompiledModule module = compile(flags.job(console), capFlags.seconds != null)) {
            return watchFlags.run(module, () -> run(module, wasi, caps, console), console);
        } catch (WasmException refusal) {
            throw new InputException("cannot run " + input + ": " + refusal.getMessage());
        }
    }

    private int run(CompiledModule module, Wasi wasi, Caps caps, Console console) {
        try {
            return wasi.run(module, caps) & 0xff;
        } catch (TrapException trap) {
            console.report(input + ": trap: " + describe(trap, trap.wasmStack()));
            return TRAPPED;
        } catch (ThrownException thrown) {
            console.report(input + ": " + describe(thrown, thrown.wasmStack()));
            return TRAPPED;
        }
    }

    private void addFolder(Wasi wasi, String folder) {
        int separator = folder.indexOf("::");
        String host = separator < 0 ? folder : folder.substring(0, separator);
        if (host.isEmpty() || !Files.isDirectory(Path.of(host))) {
            throw new InputException(
                    "cannot open the folder " + host + ": there is no such folder",
                    "give --dir HOST or HOST::GUEST, where HOST exists");
        }
        if (cache != null && passesThrough(cache, Path.of(host))) {
            throw new InputException(
                    "the cache " + cache + " is within --dir " + host
                            + ", so the program could change the machine code of later runs",
                    "give --cache a folder that the program cannot reach");
        }
        wasi.folder(Path.of(host), separator < 0 ? host : folder.substring(separator + 2));
    }

    /** Every step counts, since whoever can write to the folder can redirect a symbolic link in it. */
    private static boolean passesThrough(Path path, Path folder) {
        try {
            Path root = folder.toRealPath();
            for (Path step = path.toAbsolutePath().normalize(); step != null; step = step.getParent()) {
                if (Files.exists(step) && step.toRealPath().startsWith(root)) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new InputException("cannot tell whether " + path + " is within " + folder + ": " + e);
        }
    }

    private static void addVariable(Wasi wasi, String variable) {
        int separator = variable.indexOf('=');
        String name = separator < 0 ? variable : variable.substring(0, separator);
        if (name.isEmpty()) {
            throw new InputException(
                    "invalid value for --env: '" + variable + "'", "give NAME=VALUE, or NAME to pass a variable on");
        }
        String value = separator < 0 ? System.getenv(name) : variable.substring(separator + 1);
        if (value != null) {
            wasi.environment(name, value);
        }
    }

    private CompiledModule compile(Job job, boolean isInterruptible) {
        Settings settings = watchFlags.complete(flags.settings(job, isInterruptible), input);
        Source file = job.asModule(Job.read(input), Stages.NONE);
        try {
            CompiledModule module = cache == null
                    ? Images.load(NativeJob.forJvm(job, file).compile(settings, 1))
                    : throughCache(file, settings, cache);
            job.endPhase("load");
            job.report("");
            return module;
        } catch (UnsupportedOperationException unfit) {
            throw new InputException("cannot run " + input + ": " + unfit.getMessage());
        }
    }

    private CompiledModule throughCache(Source file, Settings settings, Path folder) {
        if (!flags.optimiser.rules.isEmpty() || !flags.optimiser.plugins.named.isEmpty()) {
            throw new InputException(
                    "the cache holds no code that was made with --rules or --plugin", "leave out --cache");
        }
        try {
            return Images.compile(file, settings, folder);
        } catch (UncheckedIOException failure) {
            throw new InputException(
                    String.valueOf(failure.getMessage()), "give --cache a folder that you may write to");
        }
    }

    private static String describe(WasmException trap, List<String> frames) {
        StringBuilder text = new StringBuilder(trap.getMessage() + "\n");
        StackTraceElement[] trace = trap.getStackTrace();
        int omitted = frames.size() - INNER_FRAMES - OUTER_FRAMES;
        for (int frame = 0; frame < frames.size(); frame++) {
            if (frame == INNER_FRAMES && omitted > 0) {
                text.append("  ... ").append(omitted).append(" more\n");
                frame += omitted;
            }
            text.append("  at ").append(frames.get(frame));
            if (trace[frame].getFileName() != null) {
                text.append(
                        " (%s:%s)".formatted(Printable.of(trace[frame].getFileName()), trace[frame].getLineNumber()));
            }
            text.append('\n');
        }
        return text.toString();
    }
}
