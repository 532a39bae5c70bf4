package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.arrange.IndexOrder;
import dev.sinter.opt.arrange.SegmentPacker;
import dev.sinter.opt.arrange.TypeOrder;
import dev.sinter.opt.calls.DirectCalls;
import dev.sinter.opt.calls.InliningPolicy;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.PortGraph;
import dev.sinter.opt.egraph.Simplifier;
import dev.sinter.opt.exceptions.HandlerPruner;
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
import dev.sinter.opt.flow.TestSplitter;
import dev.sinter.opt.frame.FrameBuilder;
import dev.sinter.opt.frame.PlainFrames;
import dev.sinter.opt.memory.AddressSharer;
import dev.sinter.opt.memory.Aggregates;
import dev.sinter.opt.memory.BaseSharer;
import dev.sinter.opt.memory.DeadEffects;
import dev.sinter.opt.memory.Forwarder;
import dev.sinter.opt.memory.Frames;
import dev.sinter.opt.memory.OffsetFolder;
import dev.sinter.opt.motion.Recomputer;
import dev.sinter.opt.motion.Sinker;
import dev.sinter.opt.objects.ObjectSimplifier;
import dev.sinter.opt.objects.ScalarReplacer;
import dev.sinter.opt.processor.BlockScheduler;
import dev.sinter.opt.processor.ByteSwaps;
import dev.sinter.opt.processor.ConstantDivision;
import dev.sinter.opt.processor.Hoister;
import dev.sinter.opt.processor.Rebaser;
import dev.sinter.opt.prune.BareIndices;
import dev.sinter.opt.prune.Duplicates;
import dev.sinter.opt.prune.Pruner;
import dev.sinter.opt.share.Outliner;
import dev.sinter.opt.share.SimilarFunctions;
import dev.sinter.opt.spell.Speller;
import dev.sinter.opt.tighten.ConstantPool;
import dev.sinter.opt.tighten.ConstantSpeller;
import java.util.List;
import java.util.function.Consumer;

/**
 * The tables of passes. A round is {@link #BEFORE}, a survey of the functions, {@link #PLAN}, and {@link #STEPS} on each
 * function. {@link #AFTER} follows the last round, and {@link #NATIVE} that.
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

        Scope scope();
    }

    record PlanStep(String name, Scope scope, PlanPass pass) implements Row {}

    /** A row of the table that each function goes through. */
    public record Step(String name, Scope scope, Pass pass) implements Row {}

    /** A row of a table for the whole program. */
    public record ProgramStep(String name, Scope scope, ProgramPass pass) implements Row {}

    /** This step cannot be skipped, since the others read references from relocations alone. */
    static final String RELOCATE = "relocate";

    /** Nor can this, since no engine knows stack slots. */
    static final String PLAIN_FRAMES = "plain-frames";

    private static final Scope ALWAYS = Scope.of(Level.O0, Level.OZ);
    private static final Scope FROM_O1 = Scope.of(Level.O1, Level.OZ);
    private static final Scope FROM_O2 = Scope.of(Level.O2, Level.OZ);
    private static final Scope FROM_O3 = Scope.of(Level.O3, Level.OZ);

    private static final Scope AT_O3 = Scope.of(Level.O3, Level.O3);

    // These save bytes of WebAssembly, and some make one piece of code serve functions that a trap must tell apart.
    private static final Scope FOR_WASM = FROM_O2.onlyWasm();
    private static final Scope FOR_SIZE = Scope.of(Level.OS, Level.OZ).onlyWasm();
    private static final Scope SMALLEST = Scope.of(Level.OZ, Level.OZ).onlyWasm();
    private static final Scope AT_OS = Scope.of(Level.OS, Level.OS).onlyWasm();
    private static final Scope AT_O3_AND_OS = Scope.of(Level.O3, Level.OS).onlyWasm();

    /** On compilers' output these gain too little for {@code -O2}, which is to be quick, unless it makes machine code. */
    private static final Scope UNHURRIED = FROM_O3.butNative(FROM_O2);

    /** What comes before each round of {@link #STEPS}. */
    static final List<ProgramStep> BEFORE = List.of(
            new ProgramStep(RELOCATE, FROM_O2, BareIndices::relocate),
            onProgram("prune", FROM_O2, Pruner::run),
            new ProgramStep("fold-duplicates", FOR_WASM, Duplicates::fold),
            new ProgramStep("split-early", FROM_O1, Aggregates::splitEarly));

    /** What is decided on the functions' summaries, and then carried out around each function's {@link #STEPS}. */
    static final List<PlanStep> PLAN = List.of(
            new PlanStep("inline", FROM_O2, InliningPolicy::choose),
            new PlanStep("constant-arguments", FROM_O2, PortGraph::propagateConstants),
            new PlanStep("unused-parameters", FROM_O2, PortGraph::dropUnused),
            new PlanStep("direct-calls", FROM_O2, DirectCalls::enable));

    public static final List<Step> STEPS = List.of(
            new Step("handlers", FROM_O2, HandlerPruner::run),
            new Step("objects", FROM_O2, ObjectSimplifier::run),
            new Step("split", FROM_O2, (body, context) -> Aggregates.split(body, context.program(), context.goal())),
            new Step("frames", FROM_O2, Frames::run),
            new Step("thread", UNHURRIED, (body, context) -> JumpThreader.run(body, context.goal())),
            new Step("equate", FOR_SIZE, (body, _) -> Equater.run(body)),
            new Step("simplify", FROM_O2, Simplifier::run),
            new Step("dead-effects", FROM_O2, DeadEffects::remove),
            new Step("fold-offsets", FROM_O2, OffsetFolder::run),
            new Step("share-bases", AT_OS, (body, context) -> BaseSharer.run(body, context.program())),
            new Step("split-tests", AT_O3, (body, _) -> TestSplitter.run(body)),
            new Step("decide", FROM_O2, (body, _) -> Decider.run(body)),
            new Step("fold-indices", UNHURRIED, (body, context) -> IndexFolder.run(body, context.program())),
            new Step("share-addresses", FROM_O3, (body, context) -> AddressSharer.run(body, context.program())),
            new Step("relax", FROM_O3, Relaxer::run),
            new Step("dead-code", FROM_O2, (body, _) -> DeadCode.remove(body)),
            new Step("build-frame", FROM_O1.inLastRound(), FrameBuilder::run),
            new Step("clean-flow", FROM_O2, (body, _) -> FlowCleaner.run(body)),
            new Step("shrink-switches", FROM_O2, (body, context) -> SwitchShrinker.run(body, context.goal())),
            new Step("sink", FOR_WASM, (body, context) -> Sinker.run(body, context.goal())),
            new Step("recompute", AT_O3_AND_OS, (body, context) -> Recomputer.run(body, context.goal())),
            new Step("merge", FOR_SIZE, (body, _) -> PathMerger.run(body)),
            new Step("convert-ifs", FOR_SIZE, (body, context) -> IfConverter.run(body, context.goal())),
            new Step("spell", FOR_SIZE, Speller::run));

    /** The parts of steps that can be skipped by themselves. */
    static final List<String> PARTS = List.of(Forwarder.NAME, ScalarReplacer.NAME);

    /** What comes after the last round. */
    static final List<ProgramStep> AFTER = List.of(
            new ProgramStep(PLAIN_FRAMES, ALWAYS, PlainFrames::run),
            onProgram("prune", FROM_O2, Pruner::run),
            new ProgramStep("fold-duplicates", FOR_WASM, Duplicates::fold),
            onFinalCode("merge-similar", FOR_SIZE, SimilarFunctions::merge),
            onProgram("prune", FOR_SIZE, Pruner::run),
            onFinalCode("outline", SMALLEST, Outliner::run),
            onFinalCode("pool-constants", SMALLEST, ConstantPool::run),
            onFinalCode("spell-constants", SMALLEST, ConstantSpeller::run),
            onProgram("pack-data", FROM_O2, SegmentPacker::run),
            onProgram("order-data", FOR_WASM, Program::allowReorderingData),
            onProgram("order-types", FOR_WASM, TypeOrder::run),
            onProgram("order-indices", FOR_WASM, IndexOrder::run));

    /** The start of {@link #AFTER}, which also runs before the plugins that follow the last round. */
    static final List<ProgramStep> TIDY = AFTER.subList(0, 2);

    /** What each function goes through on its way to a processor. It is not lowered to WebAssembly again. */
    public static final List<Step> NATIVE = List.of(
            new Step("divide", FROM_O1, (body, _) -> ConstantDivision.run(body)),
            new Step("swap-bytes", FROM_O2, (body, _) -> ByteSwaps.run(body)),
            new Step("rebase", FROM_O2, (body, _) -> Rebaser.run(body)),
            new Step("dead-code", FROM_O2, (body, _) -> DeadCode.remove(body)),
            new Step("convert-ifs", FROM_O2, (body, context) -> IfConverter.run(body, context.goal())),
            new Step("sink", FROM_O2, (body, context) -> Sinker.run(body, context.goal())),
            new Step("hoist", FROM_O2, (body, _) -> Hoister.run(body)),
            new Step("clean-flow", FROM_O2, (body, _) -> FlowCleaner.run(body)),
            new Step("schedule", FROM_O2, (body, _) -> BlockScheduler.run(body)));

    private Pipeline() {}

    /** A step that needs nothing but the program. */
    private static ProgramStep onProgram(String name, Scope scope, Consumer<Program> pass) {
        return new ProgramStep(name, scope, compilation -> pass.accept(compilation.program()));
    }

    /** A step that knows WebAssembly's own instructions only, and so gives any stack slots their frames first. */
    private static ProgramStep onFinalCode(String name, Scope scope, ProgramPass pass) {
        return new ProgramStep(name, scope, compilation -> {
            PlainFrames.run(compilation);
            pass.run(compilation);
        });
    }
}
