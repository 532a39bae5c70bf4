package dev.sinter.edit;

import dev.sinter.ir.program.ProgressListener;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import java.util.Set;
import java.util.function.Consumer;

/** The optimiser under the user's settings. */
public final class Passes {
    private final LinkOptions.Optimisation settings;
    private final Consumer<String> dump;
    private final ProgressListener progress;
    private final int threads;
    private RuleBook rules;

    public Passes(LinkOptions.Optimisation settings, RuleBook rules, Consumer<String> dump, ProgressListener progress) {
        this.progress = progress;
        this.settings = settings;
        this.rules = rules;
        this.dump = dump;
        this.threads = settings.threads() > 0
                ? settings.threads()
                : Runtime.getRuntime().availableProcessors();
    }

    public int threads() {
        return threads;
    }

    public void setRules(RuleBook rules) {
        this.rules = rules;
    }

    public Options options(char level) {
        return new Options(
                Level.valueOf("O" + Character.toUpperCase(level)),
                threads,
                rules,
                Set.copyOf(settings.skipPasses()),
                Set.copyOf(settings.printAfter()),
                settings.verifyIr(),
                dump,
                progress);
    }

    /** Below {@code -O2} no pass runs by itself, so those levels have no costs to offer to chosen ones. */
    public static char levelForChosen(char level) {
        return level == '0' || level == '1' ? '2' : level;
    }
}
