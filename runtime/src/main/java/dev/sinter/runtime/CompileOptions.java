package dev.sinter.runtime;

import dev.sinter.api.Level;
import dev.sinter.driver.MachinePasses;
import dev.sinter.machine.MachinePass;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.instrument.Instrumenter;
import dev.sinter.x64.instrument.ProbeChoice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How to compile a module. Immutable. */
public final class CompileOptions {
    /** {@link Level#O2}, guard pages, all processors, not interruptible, and no cache, probes or passes. */
    public static final CompileOptions DEFAULT = new CompileOptions(Level.O2, false, 0, false, null, null, List.of());

    private final Level level;
    private final boolean hasExplicitBounds;
    private final int threads;
    private final boolean isInterruptible;
    private final @Nullable Path cache;
    private final @Nullable ProbeChoice probes;
    private final List<Instrumenter> passes;

    private CompileOptions(
            Level level,
            boolean hasExplicitBounds,
            int threads,
            boolean isInterruptible,
            @Nullable Path cache,
            @Nullable ProbeChoice probes,
            List<Instrumenter> passes) {
        this.level = level;
        this.hasExplicitBounds = hasExplicitBounds;
        this.threads = threads;
        this.isInterruptible = isInterruptible;
        this.cache = cache;
        this.probes = probes;
        this.passes = passes;
        if (cache != null && !passes.isEmpty()) {
            throw new IllegalArgumentException("the cache holds no code that a machine pass has changed");
        }
    }

    /** Sets how hard to optimise, and for what. */
    public CompileOptions withLevel(Level level) {
        return new CompileOptions(
                Objects.requireNonNull(level), hasExplicitBounds, threads, isInterruptible, cache, probes, passes);
    }

    /**
     * Sets whether code checks each access to a 32-bit memory. That is slower than guard pages, but the memory reserves
     * addresses only for what it may grow to, instead of 8 GiB, unless it is shared. A module with guard pages cannot
     * import such a memory.
     */
    public CompileOptions withExplicitBounds(boolean hasExplicitBounds) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache, probes, passes);
    }

    /** Sets how many threads compile. The code is the same for any number. */
    public CompileOptions withThreads(int threads) {
        if (threads < 1) {
            throw new IllegalArgumentException("compiling needs at least one thread, not " + threads);
        }
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache, probes, passes);
    }

    /** Sets whether loops poll, as a {@linkplain Caps#withTime time cap} needs. */
    public CompileOptions withInterruptible(boolean isInterruptible) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache, probes, passes);
    }

    /**
     * Keeps compiled code in a folder, which is made if need be. An entry serves the same module, options and build of
     * Sinter; one that is damaged, or that another user could have written, is replaced. Processes may share the
     * folder, and entries may be deleted at any time. They are machine code, so guard it like the class path,
     * and keep it out of every {@linkplain Wasi#folder folder} that a module is given.
     */
    public CompileOptions withCache(Path folder) {
        return new CompileOptions(
                level, hasExplicitBounds, threads, isInterruptible, Objects.requireNonNull(folder), probes, passes);
    }

    /** Gives functions {@linkplain CompiledModule#probes probes}. */
    public CompileOptions withProbes(ProbeOptions options) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache, options.choice, passes);
    }

    /** Adds a pass, after any others. What it throws comes out of compiling. There can then be no cache. */
    public CompileOptions withPass(MachinePass pass) {
        List<Instrumenter> more = new ArrayList<>(passes);
        more.add(MachinePasses.embedded(Objects.requireNonNull(pass)));
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache, probes, more);
    }

    Settings settings() {
        int workers = threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
        Options options = new Options(
                dev.sinter.opt.Level.valueOf(level.name()),
                workers,
                RuleBook.standard(),
                Set.of(),
                Set.of(),
                false,
                _ -> {});
        return new Settings(
                options, hasExplicitBounds ? Bounds.EXPLICIT : Bounds.GUARD, isInterruptible, probes, passes);
    }

    @Nullable
    Path cache() {
        return cache;
    }
}
