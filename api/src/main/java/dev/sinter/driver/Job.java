package dev.sinter.driver;

import dev.sinter.discover.Occasion.Purpose;
import dev.sinter.discover.Selection;
import dev.sinter.edit.Passes;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.ProgressListener;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleFiles;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.MergedProgram.Progress;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Statistics;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.sourcemap.SourceMap;
import dev.sinter.x64.NativeCompiler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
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

        default ProgressListener progress() {
            return ProgressListener.UNWATCHED;
        }
    }

    private final LinkOptions.Optimisation settings;
    private final Messages messages;
    private final Passes passes;
    private final Improver improver;
    private final List<Report.Timing> phases = new ArrayList<>();
    private final List<Consumer<Program>> adjustments = new ArrayList<>();
    private long phaseStart = System.nanoTime();

    private NativeCompiler.@Nullable Result compilation;

    public Job(LinkOptions.Optimisation settings, Messages messages) {
        this(settings, rules(settings), messages);
    }

    public Job(LinkOptions.Optimisation settings, RuleBook rules, Messages messages) {
        this(settings, rules, List.of(), messages);
    }

    /** {@code laterPhases} are what {@code --print-after} takes besides the optimiser's passes. */
    private Job(LinkOptions.Optimisation settings, RuleBook rules, List<String> laterPhases, Messages messages) {
        this.settings = settings;
        this.messages = messages;
        this.passes = new Passes(settings, rules, messages::report, messages.progress());
        this.improver = new Improver(settings, passes, messages, this::endPhase);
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
            return Source.read(path);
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

    /** Merges a link's inputs, with what its plugins add to them. */
    public MergedProgram merge(Linker linker) {
        messages.progress().show("link", 0);
        return linker.merge(improver, this::buildFrames);
    }

    /** Optimises a finished module or a saved program into another, with the chosen passes or, if there are none, the level's. */
    public byte[] rewrite(Source input, List<String> chosen, Stripping stripping) {
        return rewrite(input, chosen, stripping, SourceMaps.NONE).module();
    }

    /** The same, with source maps. */
    public ModuleFiles rewrite(Source input, List<String> chosen, Stripping stripping, SourceMaps maps) {
        if (ProgramFile.isOne(input.bytes())) {
            if (!maps.equals(SourceMaps.NONE)) {
                throw new InputException(
                        input.name() + " is a saved program, and has no addresses for a source map",
                        "ask for the map in the link that finishes it");
            }
            MergedProgram saved = open(input).stripped(stripping);
            char level = settings.isLevelGiven() || saved.level() == '0' ? settings.level() : saved.level();
            return new ModuleFiles(ProgramFile.write(optimise(saved, level, chosen)), null);
        }
        Program program = load(input);
        SourceMap map = maps.input() == null ? null : SourceMap.read(read(maps.input()), input);
        if (maps.output() != null) {
            Locator.locate(program, map, messages::warn);
            endPhase("locate");
        } else if (!stripping.keepsDwarf()) {
            Locator.forget(program);
        } else if (!Assembler.keepsOffsets(program)) {
            Locator.locate(program, messages::warn);
        }
        if (maps.url() != null) {
            program.customSections().removeIf(section -> section.name().equals(SourceMaps.SECTION));
        }
        Program optimised = optimise(program, chosen);
        WasmModule module = Assembler.assemble(optimised, stripping, messages::warn);
        return ModuleFiles.write(module, optimised, maps, map, messages::warn);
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

    /** Has each module that this job loads changed in this way first. */
    public void adjust(Consumer<Program> adjustment) {
        adjustments.add(adjustment);
    }

    /** Reads and validates a finished module. */
    public Program load(Source source) {
        messages.progress().show("read", 0);
        Program program = ModuleImporter.load(source, passes.threads(), () -> endPhase("read"));
        adjustments.forEach(adjustment -> adjustment.accept(program));
        endPhase("validate");
        return program;
    }

    Selection select(Program program, Purpose purpose) {
        return improver.select(program, settings.level(), purpose);
    }

    /** Runs plugins and passes, and reads the module that they give. */
    Program reload(Program program, Selection plugins, String name) {
        Program improved = improver.run(new Workbench(program, passes), plugins, settings.level(), List.of())
                .program();
        return load(new Source(name, ModuleWriter.write(Assembler.assemble(improved, Stripping.NONE, _ -> {}))));
    }

    /** Optimises a finished module's program, with the chosen passes or, if there are none, the level's. */
    public Program optimise(Program program, List<String> chosen) {
        Selection plugins = select(program, chosen.isEmpty() ? Purpose.MODULE : Purpose.CHOSEN_PASSES);
        return improver.run(new Workbench(program, passes), plugins, settings.level(), chosen)
                .program();
    }

    /** Optimises a merged program now, whatever has been done to it before. */
    public MergedProgram optimise(MergedProgram merged, char level, List<String> chosen) {
        if (chosen.isEmpty()) {
            return complete(merged.waitingFor(level, messages::warn), Stages.NONE);
        }
        MergedProgram waiting = merged.waitingFor(Passes.levelForChosen(level), messages::warn);
        Selection plugins = improver.select(waiting.program(), level, Purpose.CHOSEN_PASSES);
        return linkOf(improver.run(new Workbench(waiting, passes), plugins, level, chosen))
                .with(Progress.EDITED);
    }

    /** Runs the passes and plugins that a merged program awaits, if any. */
    public MergedProgram catchUp(MergedProgram merged, Stages stages) {
        Selection plugins = improver.select(merged.program(), merged.level(), purposeOf(merged));
        if (!merged.awaitsPasses()) {
            return plugins.all().isEmpty()
                    ? merged
                    : linkOf(improver.runPlugins(new Workbench(merged, passes), plugins, merged.level()));
        }
        MergedProgram optimised = linkOf(
                        improver.run(new Workbench(merged, passes), plugins, merged.level(), List.of()))
                .with(Progress.OPTIMISED);
        stages.keep("optimised", optimised);
        return optimised;
    }

    /** Makes a merged program ready for layout: catches up, and runs the passes that no level omits. */
    public MergedProgram complete(MergedProgram merged, Stages stages) {
        MergedProgram current = catchUp(merged, stages);
        buildFrames(current);
        return current;
    }

    private void buildFrames(MergedProgram merged) {
        if (merged.program().hasStackSlots()) {
            improver.buildFrames(new Workbench(merged, passes));
            endPhase("optimise");
        }
    }

    private static Purpose purposeOf(MergedProgram merged) {
        return merged.progress() == Progress.WAITING ? Purpose.MODULE : Purpose.CHOSEN_PASSES;
    }

    private static MergedProgram linkOf(Workbench bench) {
        return Objects.requireNonNull(bench.link());
    }

    /** What {@code sinter plugins} says of a link, a finished module in place of its inputs, or no inputs. */
    public String explainPlugins(LinkOptions options) {
        List<LinkOptions.Input> files = options.inputs().files();
        Source only = files.size() == 1 && !files.getFirst().isLibrary()
                ? read(UserFiles.path(files.getFirst().name()))
                : null;
        if (files.isEmpty() || (only != null && ModuleImporter.isFinished(only))) {
            char level = settings.isLevelGiven() ? settings.level() : '2';
            return improver.explain(only == null ? new Program() : load(only), level, Purpose.MODULE);
        }
        MergedProgram merged = linker(options).survey();
        return improver.explain(merged.program(), merged.level(), purposeOf(merged));
    }

    Messages messages() {
        return messages;
    }

    void endCompilation(NativeCompiler.Result result) {
        compilation = result;
        endPhase("compile");
    }

    public Options options() {
        return options(settings.level());
    }

    public Options options(char level) {
        return passes.options(level);
    }

    /** Gives a name to the time since the last phase ended. */
    public void endPhase(String name) {
        long now = System.nanoTime();
        phases.add(new Report.Timing(name, now - phaseStart));
        phaseStart = now;
    }

    /** Prints the times and statistics that the user asked for, if any, under a heading. */
    public void report(String heading) {
        messages.progress().end();
        if (!settings.timePasses() && !settings.statistics()) {
            return;
        }
        Report report = new Report(heading);
        if (settings.timePasses()) {
            report.addPhases(phases);
            report.addPasses(compilation != null ? compilation.nanoseconds() : improver.times());
        }
        Statistics statistics = improver.statistics();
        if (statistics != null) {
            report.addCounts(statistics);
        }
        if (compilation != null) {
            report.addCounts(compilation.image());
        }
        messages.report(report.toString());
    }
}
