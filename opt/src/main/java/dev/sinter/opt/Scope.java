package dev.sinter.opt;

import java.util.EnumSet;
import java.util.Set;

/** The levels at which a pass runs, for each target. */
public record Scope(Set<Level> forWasm, Set<Level> forNative, boolean isForLastRound) {
    /** The levels from one to another, for all targets. */
    static Scope of(Level lowest, Level highest) {
        Set<Level> levels = EnumSet.range(lowest, highest);
        return new Scope(levels, levels, false);
    }

    Scope onlyWasm() {
        return new Scope(forWasm, Set.of(), isForLastRound);
    }

    Scope butNative(Scope other) {
        return new Scope(forWasm, other.forNative, isForLastRound);
    }

    Scope inLastRound() {
        return new Scope(forWasm, forNative, true);
    }

    public boolean includes(Goal goal) {
        return (goal.isNative() ? forNative : forWasm).contains(goal.level());
    }
}
