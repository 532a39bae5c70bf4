package dev.sinter.opt;

import java.util.EnumSet;
import java.util.Set;

/** The goals for which a pass runs. */
public record Scope(Set<Level> levels, Set<Target> targets, boolean isForLastRound) {
    /** The levels from one to another, for all targets. */
    static Scope of(Level lowest, Level highest) {
        return new Scope(EnumSet.range(lowest, highest), EnumSet.allOf(Target.class), false);
    }

    Scope only(Target target) {
        return new Scope(levels, EnumSet.of(target), isForLastRound);
    }

    Scope inLastRound() {
        return new Scope(levels, targets, true);
    }

    public boolean includes(Goal goal) {
        return levels.contains(goal.level()) && targets.contains(goal.target());
    }
}
