package dev.sinter.driver;

import dev.sinter.codec.WasmCodec;
import dev.sinter.elf.WasiCommand;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.MergedProgram.Progress;
import dev.sinter.link.saved.ProgramFile;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The work on one program, for the command line and the library alike: joins the linker, the optimiser and the back end
 * under the user's settings, and times the phases.
 */
public final class Job {
    /** Where a job talks to the user. */
    public interface Messages extends Linker.Messages {
        /** Timings, statistics and dumps: lines that are no part of the result. */
        void report(String text);
    }

    private final LinkOptions.Optimisation settings;
    private final RuleBook rules;
    private final Messages messages;
    private final int threads;
    private final List<Report.Timing> phases = new ArrayList<>();
    private long phaseStart = System.nanoTime();

    /** A finished module is validated as it is loaded; linked code only as it is lifted. */
    private boolean isValidated;

    private @Nullable Statistics statistics;
    private @Nullable Image image;
    private Map<String, Long> passTimes = Map.of();

    public Job(LinkOptions.Optimisation settings, Messages messages) {
        this(settings, rules(settings), messages);
    }

    public Job(LinkOptions.Optimisation settings, RuleBook rules, Messages messages) {
        this(settings, rules, List.of(), messages);
    }

    /** {@code laterPhases} are what {@code --print-after} takes besides the optimiser's passes. */
    private Job(LinkOptions.Optimisation settings, RuleBook rules, List<String> laterPhases, Messages messages) {
        this.settings = settings;
        this.rules = rules;
        this.messages = messages;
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

    public static Job forMachineCode(LinkOptions.Optimisation settings, Messages messages) {
        return new Job(settings, rules(settings), NativeCompiler.printableNames(), messages);
    }

    /** The standard rules, with the user's if there are any. */
    public static RuleBook rules(LinkOptions.Optimisation settings) {
        return settings.rules().isEmpty() ? RuleBook.standard() : RuleBook.with(read(settings.rules()), false);
    }

    /** A file that is named twice is read once. */
    public static List<Source> read(List<Path> paths) {
        return paths.stream().distinct().map(Job::read).toList();
    }

    public static Source read(Path path) {
        try {
            return new Source(path.toString(), Files.readAllBytes(path));
        } catch (IOException cause) {
            throw UserFiles.cannotRead(path, cause);
        }
    }

    /** Refuses names that are not of passes that a user can choose. */
    public static void checkPasses(String flag, List<String> passes) {
        if (!passes.isEmpty()) {
            checkNames(flag, passes, Optimizer.choosableNames());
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

    /** A linker that talks and is timed through this job. */
    public Linker linker(LinkOptions options) {
        return new Linker(options, messages, this::endPhase);
    }

    /** Optimises a finished module or a saved program into another, with these passes or, if there are none, the level's. */
    public byte[] rewrite(Source input, List<String> passes, Stripping stripping) {
        if (ProgramFile.isOne(input.bytes())) {
            MergedProgram saved = open(input).stripped(stripping);
            char level = settings.isLevelGiven() || saved.level() == '0' ? settings.level() : saved.level();
            return ProgramFile.write(optimise(saved, level, passes));
        }
        Program program = load(input);
        optimise(program, passes);
        return ModuleWriter.write(Assembler.assemble(program, stripping, messages::warn));
    }

    public MergedProgram open(Source savedProgram) {
        MergedProgram merged = ProgramFile.read(savedProgram);
        endPhase("read");
        return merged;
    }

    /** What a file is called without its folder or, if it is a saved program, what its module would be called. */
    public static String moduleName(Source file) {
        Path path = UserFiles.path(file.name());
        return ProgramFile.isOne(file.bytes()) ? UserFiles.stem(path) + ".wasm" : String.valueOf(path.getFileName());
    }

    /** The file itself or, if it is a saved program, the module that a link of it alone gives. */
    public Source asModule(Source file, Stages stages) {
        if (!ProgramFile.isOne(file.bytes())) {
            return file;
        }
        byte[] module = Linker.finish(complete(open(file), stages), moduleName(file), this::endPhase);
        stages.keep("linked.wasm", module);
        return new Source(file.name(), module);
    }

    /** Reads and validates a finished module. */
    public Program load(Source source) {
        WasmModule module = ModuleReader.read(source);
        endPhase("read");
        ModuleValidator validator = ModuleValidator.validateDeclarations(module, source);
        Workers.forEach(Math.min(threads, module.functions().size()), threads, _ -> validator.validateBodies());
        Program program = ModuleImporter.toProgram(module, validator.finish());
        isValidated = true;
        endPhase("validate");
        return program;
    }

    /** Optimises a finished module's program, with these passes or, if there are none, the level's. */
    public void optimise(Program program, List<String> passes) {
        runPasses(program, passes.isEmpty() ? settings.level() : levelForPasses(settings.level()), passes);
    }

    /** Optimises a merged program now, whatever has been done to it before. */
    public MergedProgram optimise(MergedProgram merged, char level, List<String> passes) {
        if (passes.isEmpty()) {
            return complete(merged.waitingFor(level, messages::warn), Stages.NONE);
        }
        MergedProgram waiting = merged.waitingFor(levelForPasses(level), messages::warn);
        runPasses(waiting.program(), waiting.level(), passes);
        return waiting.with(Progress.EDITED);
    }

    /** Makes a merged program ready for layout: runs the passes that it awaits, or else just those that no level omits. */
    public MergedProgram complete(MergedProgram merged, Stages stages) {
        if (merged.awaitsPasses()) {
            runPasses(merged.program(), merged.level(), List.of());
            MergedProgram optimised = merged.with(Progress.OPTIMISED);
            stages.keep("optimised", optimised);
            return optimised;
        }
        if (merged.program().hasStackSlots()) {
            runPasses(merged.program(), '0', List.of());
        }
        return merged;
    }

    /** Below {@code -O2} no pass runs by itself, so those levels have no costs to offer. */
    private static char levelForPasses(char level) {
        return level == '0' || level == '1' ? '2' : level;
    }

    private void runPasses(Program program, char level, List<String> passes) {
        Supplier<BodyCodec> codecs = () -> new WasmCodec(program, isValidated);
        Statistics done = passes.isEmpty()
                ? Optimizer.run(program, codecs, options(level))
                : Optimizer.runOnly(passes, program, codecs, options(level));
        if (level != '0') {
            statistics = done;
            passTimes = done.nanoseconds();
        }
        endPhase("optimise");
    }

    /** Reads a module or a saved program, for machine code that a C program will host. */
    public Program loadForHost(Source file, boolean namesFunctions, Stages stages) {
        Program program = load(asModule(file, stages));
        if (WasiCommand.hidesMemory(program)) {
            messages.warn(
                    file.name() + " exports no memory named 'memory', so WASI calls that take a pointer will fail");
        }
        if (!namesFunctions) {
            program.functions().forEach(function -> function.setName(null));
        }
        return program;
    }

    /** Uses the program up. */
    public Image compile(Program program, Settings target, int partitions) {
        NativeCompiler.Result result = NativeCompiler.compile(program, target, partitions);
        passTimes = result.nanoseconds();
        image = result.image();
        endPhase("compile");
        return result.image();
    }

    public Options options() {
        return options(settings.level());
    }

    public Options options(char level) {
        return new Options(
                Level.valueOf("O" + Character.toUpperCase(level)),
                threads,
                rules,
                Set.copyOf(settings.skipPasses()),
                Set.copyOf(settings.printAfter()),
                settings.verifyIr(),
                messages::report);
    }

    /** Gives a name to the time since the last phase ended. */
    public void endPhase(String name) {
        long now = System.nanoTime();
        phases.add(new Report.Timing(name, now - phaseStart));
        phaseStart = now;
    }

    /** Prints the times and statistics that the user asked for, if any, under a heading. */
    public void report(String heading) {
        if (!settings.timePasses() && !settings.statistics()) {
            return;
        }
        Report report = new Report(heading);
        if (settings.timePasses()) {
            report.addPhases(phases);
            report.addPasses(passTimes);
        }
        if (statistics != null) {
            report.addCounts(statistics);
        }
        if (image != null) {
            report.addCounts(image);
        }
        messages.report(report.toString());
    }
}
