package dev.sinter.driver;

import dev.sinter.discover.Catalogue;
import dev.sinter.discover.Occasion;
import dev.sinter.discover.PluginJar;
import dev.sinter.discover.Selection;
import dev.sinter.edit.Passes;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.resolve.Additions;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Statistics;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a program through its early plugins, the standard passes, its late plugins and the clean-up. */
final class Improver implements Additions.Chooser {
    private final LinkOptions.Optimisation settings;
    private final Passes passes;
    private final Job.Messages messages;
    private final Consumer<String> phases;
    private @Nullable Catalogue catalogue;
    private @Nullable Statistics statistics;

    /** {@code phases} is told the name of each phase as it ends. */
    Improver(LinkOptions.Optimisation settings, Passes passes, Job.Messages messages, Consumer<String> phases) {
        this.settings = settings;
        this.passes = passes;
        this.messages = messages;
        this.phases = phases;
    }

    /** What the optimiser last did above {@code -O0}, if anything. */
    @Nullable
    Statistics statistics() {
        return statistics;
    }

    Map<String, Long> times() {
        return statistics == null ? Map.of() : statistics.nanoseconds();
    }

    private Catalogue catalogue() {
        if (catalogue == null) {
            catalogue = new Catalogue(settings.pluginPath());
        }
        return catalogue;
    }

    @Override
    public Additions choose(Set<String> languages, LinkOptions options) {
        History history = new History();
        history.languages().addAll(languages);
        history.choose(settings.plugins());
        String target = Occasion.target(options.memory().is64());
        Occasion occasion = new Occasion(target, options.optimisation().level(), false, Occasion.Purpose.MODULE);
        Additions additions = new Additions(new ArrayList<>(), new ArrayList<>());
        for (PluginJar plugin : new Selection(catalogue(), history, occasion).all()) {
            additions.libraries().addAll(plugin.libraries(target));
            additions.symbols().addAll(plugin.symbols());
        }
        return additions;
    }

    Selection select(Program program, char level, Occasion.Purpose purpose) {
        program.history().choose(settings.plugins());
        return new Selection(catalogue(), program.history(), Occasion.of(program, level, purpose));
    }

    String explain(Program program, char level, Occasion.Purpose purpose) {
        Set<String> languages = program.history().languages();
        String subject = Occasion.of(program, level, purpose).target() + " at -O" + level + ", in "
                + (languages.isEmpty() ? "no known language" : String.join(", ", languages));
        return PluginReport.describe(subject, catalogue(), select(program, level, purpose));
    }

    /** Runs plugins around the chosen passes or, if there are none, the level's. */
    Workbench run(Workbench start, Selection plugins, char level, List<String> chosen) {
        addRules(plugins);
        if (level != '0' || !chosen.isEmpty() || !plugins.all().isEmpty()) {
            locate(start.program());
        }
        start.setEffort(chosen.isEmpty() && level != '0' ? Effort.QUICK : Effort.THOROUGH);
        Workbench bench = runEach(plugins.early(), start, plugins, level);
        bench.setEffort(Effort.THOROUGH);
        Options options = passes.options(chosen.isEmpty() ? level : Passes.levelForChosen(level));
        boolean isInterrupted = chosen.isEmpty() && !plugins.late().isEmpty();
        Statistics done = !chosen.isEmpty()
                ? Optimizer.runOnly(chosen, bench.program(), bench.codecs(), options)
                : isInterrupted
                        ? Optimizer.runRounds(bench.program(), bench.codecs(), options)
                        : Optimizer.run(bench.program(), bench.codecs(), options);
        phases.accept("optimise");
        bench = runEach(plugins.late(), bench, plugins, level);
        if (isInterrupted) {
            done = done.then(Optimizer.cleanUp(bench.program(), bench.codecs(), options));
            phases.accept("clean-up");
        }
        statistics = options.level() == Level.O0 ? statistics : done;
        return bench;
    }

    /** Runs plugins with no passes between them, but that the late ones find no stack slots. */
    Workbench runPlugins(Workbench start, Selection plugins, char level) {
        addRules(plugins);
        locate(start.program());
        Workbench bench = runEach(plugins.early(), start, plugins, level);
        if (!plugins.late().isEmpty()) {
            buildFrames(bench);
        }
        return runEach(plugins.late(), bench, plugins, level);
    }

    /** Runs the passes that no level omits, which leave no stack slots. */
    void buildFrames(Workbench bench) {
        Optimizer.run(bench.program(), bench.codecs(), passes.options('0'));
    }

    /** DWARF describes the input's bytes, so it is read before anything may change them. */
    private void locate(Program program) {
        if (Locator.locate(program, messages::warn)) {
            phases.accept("read-dwarf");
        }
    }

    private void addRules(Selection plugins) {
        List<Source> files = new ArrayList<>();
        for (PluginJar plugin : plugins.all()) {
            files.addAll(plugin.rules());
        }
        if (!files.isEmpty()) {
            files.addAll(0, Job.read(settings.rules()));
            passes.setRules(RuleBook.with(files, false));
        }
    }

    private Workbench runEach(List<PluginJar> group, Workbench start, Selection plugins, char level) {
        Workbench bench = start;
        for (PluginJar plugin : group) {
            List<PluginJar> all = plugins.all();
            List<PluginJar> successors = all.subList(all.indexOf(plugin) + 1, all.size());
            bench = new PluginRunner(plugin, successors, messages).run(bench, level, plugins.optionsOf(plugin));
            phases.accept("plugin " + plugin.name());
        }
        return bench;
    }
}
