package dev.sinter.cli;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Statistics;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import dev.sinter.x64.NativeCompiler;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The work on one program: joins the optimiser to the codec under the user's settings, and times the phases. */
final class Job {
    private final LinkOptions.Optimisation settings;
    private final RuleBook rules;
    private final Console console;
    private final int threads;
    private final List<Linker.Timing> phases = new ArrayList<>();
    private long phaseStart = System.nanoTime();

    /** A finished module is validated as it is loaded; linked code only as it is lifted. */
    private boolean isValidated;

    private @Nullable Statistics statistics;
    private @Nullable Image image;
    private Map<String, Long> passTimes = Map.of();

    Job(LinkOptions.Optimisation settings, Console console) {
        this(settings, rules(settings), console);
    }

    Job(LinkOptions.Optimisation settings, RuleBook rules, Console console) {
        this(settings, rules, List.of(), console);
    }

    /** {@code laterPhases} are what {@code --print-after} takes besides the optimiser's passes. */
    private Job(LinkOptions.Optimisation settings, RuleBook rules, List<String> laterPhases, Console console) {
        this.settings = settings;
        this.rules = rules;
        this.console = console;
        this.threads = settings.threads() > 0
                ? settings.threads()
                : Runtime.getRuntime().availableProcessors();
        // Asking for the names builds the pass table, which a link at -O0 has no other use for.
        if (!settings.skipPasses().isEmpty() || !settings.printAfter().isEmpty()) {
            checkNames("--skip-pass", settings.skipPasses(), Optimizer.passNames());
            List<String> printable = new ArrayList<>(Optimizer.printableNames());
            printable.addAll(laterPhases);
            checkNames("--print-after", settings.printAfter(), printable);
        }
    }

    static Job forMachineCode(LinkOptions.Optimisation settings, Console console) {
        return new Job(settings, rules(settings), NativeCompiler.printableNames(), console);
    }

    /** The standard rules, with the user's if there are any. */
    static RuleBook rules(LinkOptions.Optimisation settings) {
        return settings.rules().isEmpty() ? RuleBook.standard() : RuleBook.with(read(settings.rules()), false);
    }

    /** A file that is named twice is read once. */
    static List<Source> read(List<Path> paths) {
        return paths.stream().distinct().map(Job::read).toList();
    }

    static Source read(Path path) {
        try {
            return new Source(path.toString(), Files.readAllBytes(path));
        } catch (IOException cause) {
            throw UserFiles.cannotRead(path, cause);
        }
    }

    private static void checkNames(String flag, List<String> given, List<String> known) {
        for (String name : given) {
            if (!known.contains(name)) {
                throw new InputException(
                        "invalid value for " + flag + ": '" + name + "'", "give one of " + String.join(", ", known));
            }
        }
    }

    /** Optimises a finished module. */
    void rewrite(Path input, Path output, Stripping stripping) {
        Program program = load(input);
        optimise(program);
        endPhase("optimise");
        Output.write(output, ModuleWriter.write(Assembler.assemble(program, stripping, console::warn)), console);
        endPhase("write");
    }

    /** Reads and validates a finished module. */
    Program load(Path path) {
        return load(read(path));
    }

    Program load(Source source) {
        WasmModule module = ModuleReader.read(source);
        endPhase("read");
        ModuleValidator validator = ModuleValidator.validateDeclarations(module, source);
        Workers.forEach(Math.min(threads, module.functions().size()), threads, _ -> validator.validateBodies());
        Program program = ModuleImporter.toProgram(module, validator.finish());
        isValidated = true;
        endPhase("validate");
        return program;
    }

    void optimise(Program program) {
        statistics = Optimizer.run(program, () -> new WasmCodec(program, isValidated), options());
        passTimes = settings.isEnabled() ? statistics.nanoseconds() : Map.of();
    }

    /** Uses the program up. */
    Image compile(Program program, Settings target) {
        NativeCompiler.Result result = NativeCompiler.compile(program, target);
        passTimes = result.nanoseconds();
        image = result.image();
        endPhase("compile");
        return result.image();
    }

    Options options() {
        return new Options(
                level(),
                threads,
                rules,
                Set.copyOf(settings.skipPasses()),
                Set.copyOf(settings.printAfter()),
                settings.verifyIr(),
                console::report);
    }

    private Level level() {
        return Level.valueOf("O" + Character.toUpperCase(settings.level()));
    }

    /** Gives a name to the time since the last phase ended. */
    void endPhase(String name) {
        endPhases(List.of(new Linker.Timing(name, System.nanoTime() - phaseStart)));
    }

    /** Accounts for the time since the last phase ended with phases that were timed elsewhere. */
    void endPhases(List<Linker.Timing> timings) {
        phases.addAll(timings);
        phaseStart = System.nanoTime();
    }

    /** Prints the times and statistics that the user asked for, if any, under a heading. */
    void report(String heading) {
        if (!settings.timePasses() && !settings.statistics()) {
            return;
        }
        Report report = new Report(heading);
        if (settings.timePasses()) {
            report.addPhases(phases);
            report.addPasses(passTimes);
        }
        if (statistics != null && settings.isEnabled()) {
            report.addCounts(statistics);
        }
        if (image != null) {
            report.addCounts(image);
        }
        console.report(report.toString());
    }
}
