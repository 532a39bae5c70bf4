package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.arrange.IndexOrder;
import dev.sinter.opt.arrange.SegmentPacker;
import dev.sinter.opt.calls.DirectCalls;
import dev.sinter.opt.calls.InliningPolicy;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.PortGraph;
import dev.sinter.opt.egraph.Simplifier;
import dev.sinter.opt.facts.Decider;
import dev.sinter.opt.facts.Equater;
import dev.sinter.opt.facts.IndexFolder;
import dev.sinter.opt.facts.Relaxer;
import dev.sinter.opt.flow.DeadCode;
import dev.sinter.opt.flow.FlowCleaner;
import dev.sinter.opt.flow.IfConverter;
import dev.sinter.opt.flow.JumpThreader;
import dev.sinter.opt.flow.PathMerger;
import dev.sinter.opt.flow.SwitchShrinker;
import dev.sinter.opt.memory.BaseSharer;
import dev.sinter.opt.memory.DeadEffects;
import dev.sinter.opt.memory.Forwarder;
import dev.sinter.opt.memory.Frames;
import dev.sinter.opt.memory.OffsetFolder;
import dev.sinter.opt.motion.Recomputer;
import dev.sinter.opt.motion.Sinker;
import dev.sinter.opt.prune.BareIndices;
import dev.sinter.opt.prune.Duplicates;
import dev.sinter.opt.prune.Pruner;
import dev.sinter.opt.share.Outliner;
import dev.sinter.opt.share.SimilarFunctions;
import dev.sinter.opt.spell.Speller;
import dev.sinter.opt.tighten.ConstantPool;
import dev.sinter.opt.tighten.ConstantSpeller;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The tables of passes. A round is {@link #BEFORE}, a survey of the functions, {@link #PLAN}, and {@link #STEPS} on each
 * function. {@link #AFTER} follows the last round.
 */
public final class Pipeline {
    /** A transformation of one function. */
    public interface Pass {
        void run(Body body, Context context);
    }

    /** A transformation of the whole program, whose functions are bytes before it and after it. */
    public interface ProgramPass {
        void run(Compilation compilation);
    }

    /** A decision about calls, made on summaries alone. */
    interface PlanPass {
        void run(Plan plan);
    }

    /** What the rows of all tables have. */
    interface Row {
        String name();

        Set<Level> levels();
    }

    record PlanStep(String name, Set<Level> levels, PlanPass pass) implements Row {}

    /** A row of the table that each function goes through. */
    public record Step(String name, Set<Level> levels, Pass pass) implements Row {}

    /** A row of a table for the whole program. */
    public record ProgramStep(String name, Set<Level> levels, ProgramPass pass) implements Row {}

    /** The one step that cannot be skipped, since the others read references from relocations alone. */
    static final String RELOCATE = "relocate";

    private static final Set<Level> FROM_O2 = EnumSet.range(Level.O2, Level.OZ);
    private static final Set<Level> FROM_O3 = EnumSet.range(Level.O3, Level.OZ);
    private static final Set<Level> FOR_SIZE = EnumSet.of(Level.OS, Level.OZ);
    private static final Set<Level> SMALLEST = EnumSet.of(Level.OZ);

    /** What comes before each round of {@link #STEPS}. */
    static final List<ProgramStep> BEFORE = List.of(
            new ProgramStep(RELOCATE, FROM_O2, BareIndices::relocate),
            onProgram("prune", Pruner::run),
            new ProgramStep("fold-duplicates", FROM_O2, Duplicates::fold));

    /** What is decided on the functions' summaries, and then carried out around each function's {@link #STEPS}. */
    static final List<PlanStep> PLAN = List.of(
            new PlanStep("inline", FROM_O2, InliningPolicy::choose),
            new PlanStep("constant-arguments", FROM_O2, PortGraph::propagateConstants),
            new PlanStep("unused-parameters", FROM_O2, PortGraph::dropUnused),
            new PlanStep("direct-calls", FROM_O2, DirectCalls::enable));

    public static final List<Step> STEPS = List.of(
            new Step("frames", FROM_O2, Frames::run),
            new Step("thread", FROM_O2, (body, context) -> JumpThreader.run(body, context.goal())),
            new Step("equate", FOR_SIZE, (body, _) -> Equater.run(body)),
            new Step("simplify", FROM_O2, Simplifier::run),
            new Step("dead-effects", FROM_O2, DeadEffects::remove),
            new Step("fold-offsets", FROM_O2, OffsetFolder::run),
            new Step("share-bases", EnumSet.of(Level.OS), (body, context) -> BaseSharer.run(body, context.program())),
            new Step("decide", FROM_O2, (body, _) -> Decider.run(body)),
            new Step("fold-indices", FROM_O2, (body, context) -> IndexFolder.run(body, context.program())),
            new Step("relax", FROM_O3, Relaxer::run),
            new Step("dead-code", FROM_O2, (body, _) -> DeadCode.remove(body)),
            new Step("clean-flow", FROM_O2, (body, _) -> FlowCleaner.run(body)),
            new Step("shrink-switches", FROM_O2, (body, context) -> SwitchShrinker.run(body, context.goal())),
            new Step("sink", FROM_O2, (body, context) -> Sinker.run(body, context.goal())),
            new Step(
                    "recompute",
                    EnumSet.range(Level.O2, Level.OS),
                    (body, context) -> Recomputer.run(body, context.goal())),
            new Step("merge", FOR_SIZE, (body, _) -> PathMerger.run(body)),
            new Step("convert-ifs", FOR_SIZE, (body, context) -> IfConverter.run(body, context.goal())),
            new Step("spell", FOR_SIZE, Speller::run));

    /** The parts of steps that can be skipped by themselves. */
    static final List<String> PARTS = List.of(Forwarder.NAME);

    /** What comes after the last round. */
    static final List<ProgramStep> AFTER = List.of(
            onProgram("prune", Pruner::run),
            new ProgramStep("fold-duplicates", FROM_O2, Duplicates::fold),
            new ProgramStep("merge-similar", FOR_SIZE, SimilarFunctions::merge),
            new ProgramStep("prune", FOR_SIZE, compilation -> Pruner.run(compilation.program())),
            new ProgramStep("outline", SMALLEST, Outliner::run),
            new ProgramStep("pool-constants", SMALLEST, ConstantPool::run),
            new ProgramStep("spell-constants", SMALLEST, ConstantSpeller::run),
            onProgram("pack-data", SegmentPacker::run),
            onProgram("order-data", Program::allowReorderingData),
            onProgram("order-indices", IndexOrder::run));

    private Pipeline() {}

    /** A step from {@code -O2} up that needs nothing but the program. */
    private static ProgramStep onProgram(String name, Consumer<Program> pass) {
        return new ProgramStep(name, FROM_O2, compilation -> pass.accept(compilation.program()));
    }
}
