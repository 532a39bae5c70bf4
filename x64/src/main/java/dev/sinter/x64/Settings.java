package dev.sinter.x64;

import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.facts.Facts;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.instrument.Instrumenter;
import dev.sinter.x64.instrument.ProbeChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to compile to x86-64.
 *
 * @param isInterruptible whether loops poll, so that a host can stop them
 * @param probes null for none
 * @param passes in the order in which they run
 */
public record Settings(
        Options options,
        Bounds bounds,
        boolean isInterruptible,
        @Nullable ProbeChoice probes,
        List<Instrumenter> passes) {
    public Settings(Options options, Bounds bounds, boolean isInterruptible) {
        this(options, bounds, isInterruptible, null, List.of());
    }

    public Settings with(@Nullable ProbeChoice choice) {
        return new Settings(options, bounds, isInterruptible, choice, passes);
    }

    public Settings with(List<Instrumenter> machinePasses) {
        return new Settings(options, bounds, isInterruptible, probes, machinePasses);
    }

    /** Whether the optimiser runs first, and the phases may spend time on analyses. */
    public boolean isThorough() {
        return options.level().compareTo(Level.O2) >= 0;
    }

    /** What the level can afford to know of a body's values. */
    public Facts factsOf(Body body) {
        return isThorough() ? Facts.of(body) : Facts.local(body);
    }

    public boolean isInstrumented() {
        return probes != null || !passes.isEmpty();
    }
}
