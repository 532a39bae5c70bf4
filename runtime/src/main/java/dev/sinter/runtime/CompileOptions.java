package dev.sinter.runtime;

import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How to compile a module. Immutable. */
public final class CompileOptions {
    /** Level 2, guard pages, all processors, not interruptible, and no cache. */
    public static final CompileOptions DEFAULT = new CompileOptions(2, false, 0, false, null);

    private static final List<Level> LEVELS = List.of(Level.O0, Level.O1, Level.O2, Level.O3);

    private final int level;
    private final boolean hasExplicitBounds;
    private final int threads;
    private final boolean isInterruptible;
    private final @Nullable Path cache;

    private CompileOptions(
            int level, boolean hasExplicitBounds, int threads, boolean isInterruptible, @Nullable Path cache) {
        this.level = level;
        this.hasExplicitBounds = hasExplicitBounds;
        this.threads = threads;
        this.isInterruptible = isInterruptible;
        this.cache = cache;
    }

    /** Sets how hard to optimise, from 0 to 3, as {@code -O} does on the command line. */
    public CompileOptions withLevel(int level) {
        if (level < 0 || level >= LEVELS.size()) {
            throw new IllegalArgumentException("the level must be from 0 to 3, not " + level);
        }
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache);
    }

    /**
     * Sets whether code checks each access to a 32-bit memory. That is slower than guard pages, but the memory reserves
     * addresses only for what it may grow to, instead of 8 GiB, unless it is shared. A module with guard pages cannot
     * import such a memory.
     */
    public CompileOptions withExplicitBounds(boolean hasExplicitBounds) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache);
    }

    /** Sets how many threads compile. The code is the same for any number. */
    public CompileOptions withThreads(int threads) {
        if (threads < 1) {
            throw new IllegalArgumentException("compiling needs at least one thread, not " + threads);
        }
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache);
    }

    /** Sets whether loops poll, as a {@linkplain Caps#withTime time cap} needs. */
    public CompileOptions withInterruptible(boolean isInterruptible) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, cache);
    }

    /**
     * Keeps compiled code in a folder, which is made if need be. An entry serves the same module, options and build of
     * Sinter; one that is damaged, or that another user could have written, is replaced. Processes may share the
     * folder, and entries may be deleted at any time. They are machine code, so guard it like the class path,
     * and keep it out of every {@linkplain Wasi#folder folder} that a module is given.
     */
    public CompileOptions withCache(Path folder) {
        return new CompileOptions(level, hasExplicitBounds, threads, isInterruptible, Objects.requireNonNull(folder));
    }

    Settings settings() {
        int workers = threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
        Options options =
                new Options(LEVELS.get(level), workers, RuleBook.standard(), Set.of(), Set.of(), false, _ -> {});
        return new Settings(options, hasExplicitBounds ? Bounds.EXPLICIT : Bounds.GUARD, isInterruptible);
    }

    @Nullable
    Path cache() {
        return cache;
    }
}
