package dev.sinter.x64.bounds;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.facts.Facts;
import dev.sinter.x64.Settings;
import dev.sinter.x64.expand.Builder;
import dev.sinter.x64.expand.Memories;
import dev.sinter.x64.expand.ShortRanges;
import java.util.BitSet;

/**
 * Puts a {@code trap_if} before the loads and stores that no guard page protects, on one thread. Expansion checks
 * atomics and whole ranges by itself.
 */
public final class BoundsChecks {
    private final Program program;
    private final Settings settings;
    private final BitSet checked = new BitSet();

    public BoundsChecks(Program program, Settings settings) {
        this.program = program;
        this.settings = settings;
        for (int memory = 0; memory < program.memories().size(); memory++) {
            checked.set(memory, !Memories.isGuarded(program, settings, memory));
        }
    }

    public void insert(Body body) {
        if (checked.isEmpty()) {
            return;
        }
        Builder out = new Builder(body);
        spellOutShortRanges(out);
        Facts facts = settings.factsOf(body);
        new CheckWriter(program, settings, out).write(new CheckPlanner(program, checked, body, facts).plan());
    }

    /** As loads and stores, these share the checks of their neighbours. */
    private static void spellOutShortRanges(Builder out) {
        Body body = out.body();
        for (int value = body.valueCount() - 1; value >= 0; value--) {
            if (body.block(value) != Body.NONE && ShortRanges.isShort(body, value)) {
                ShortRanges.spellOut(out, value);
            }
        }
    }
}
