package dev.sinter.opt;

import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.egraph.Simplifier;
import dev.sinter.opt.flow.DeadCode;
import dev.sinter.opt.flow.FlowCleaner;
import dev.sinter.opt.motion.Hoister;
import dev.sinter.opt.motion.Recomputer;
import dev.sinter.opt.motion.Sinker;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The table of passes that each function goes through. */
public final class Pipeline {
    /** A transformation of one function. */
    public interface Pass {
        void run(Body body, Goal goal);
    }

    /** A row of the table. */
    public record Step(String name, Set<Level> levels, Pass pass) {}

    private static final Set<Level> ALWAYS = EnumSet.range(Level.O1, Level.OZ);
    private static final Set<Level> FROM_O2 = EnumSet.range(Level.O2, Level.OZ);
    private static final Set<Level> FOR_SPEED = EnumSet.of(Level.O2, Level.O3);

    public static final List<Step> STEPS = List.of(
            new Step("simplify", ALWAYS, Simplifier::run),
            new Step("dead-code", ALWAYS, (body, _) -> DeadCode.remove(body)),
            new Step("clean-flow", ALWAYS, (body, _) -> FlowCleaner.run(body)),
            new Step("sink", FROM_O2, Sinker::run),
            new Step("recompute", FROM_O2, Recomputer::run),
            new Step("hoist", FOR_SPEED, Hoister::run));

    private Pipeline() {}
}
