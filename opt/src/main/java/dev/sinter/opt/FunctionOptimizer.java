package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.Tailor;
import dev.sinter.opt.egraph.StreamingSimplifier;
import dev.sinter.wasm.code.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** One thread's driver: takes a function from bytes through {@link Pipeline#STEPS} and back. */
final class FunctionOptimizer {
    static final String LIFT = "lift";
    static final String TAILOR = "tailor";
    private static final String LOWER = "lower";
    private static final int FREE_GROWTH = 256;

    /** Engines refuse more than 7,654,321 bytes, and sizes here are estimates. */
    private static final int MAX_FUNCTION_SIZE = 6_000_000;

    /** The code for a function or its variant, and what was asked to be printed on the way. */
    record Result(Fate fate, Code code, String dump) {}

    private final Program program;
    private final Context context;
    private final Plan plan;
    private final BodyCodec codec;
    private final IntPredicate mayThrow;
    private final Options options;
    private final Rewriter.Factory rewriters;
    private final List<Pipeline.Step> steps;

    /** Lifting, tailoring, each step, then lowering. */
    private final Phases phases;

    FunctionOptimizer(Compilation compilation, Context context, Plan plan, List<Pipeline.Step> steps, Options options) {
        this.program = compilation.program();
        this.context = context;
        this.plan = plan;
        this.mayThrow = plan::mayThrow;
        this.codec = compilation.codecs().get();
        this.options = options;
        this.rewriters = StreamingSimplifier.factory(context);
        this.steps = steps;
        List<String> names = new ArrayList<>(List.of(LIFT, TAILOR));
        for (Pipeline.Step step : steps) {
            names.add(step.name());
        }
        names.add(LOWER);
        this.phases = new Phases(program, options, names);
    }

    /** Optimises a function that has code. */
    Result optimize(int function) {
        Code input = Objects.requireNonNull(program.functions().get(function).code());
        if (plan.absorbs(function)) {
            return new Result(Fate.INLINED, input, "");
        }
        phases.start(function);
        try {
            Result result = improveWithinBudget(function, input);
            phases.end();
            return result;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw phases.failure(e);
        }
    }

    private Result improveWithinBudget(int function, Code input) {
        Tailor tailor = new Tailor(plan, function, codec);
        try {
            return improve(function, input, tailor);
        } catch (Budget.Exhausted e) {
            phases.skipToLast();
            return result(Fate.TOO_LARGE, plan.variant(function) == function ? input : lower(tailor.forwarder()));
        }
    }

    private Result improve(int function, Code input, Tailor tailor) {
        Body body = options.streams() ? codec.lift(program.functionType(function), input, rewriters) : tailor.lift();
        body.setDistinctParameters(program.functions().get(function).promises().distinctParameters());
        phases.end(body);
        boolean isTailored = tailor.prepare(body);
        phases.end(body);
        phases.run(steps, body, context);
        isTailored |= tailor.finish(body);
        Code output = lower(body);
        int size = codec.size(output);
        if (size > MAX_FUNCTION_SIZE) {
            throw new Budget.Exhausted();
        }
        // The input of a tailored function would keep the originals of its callees alive, and slots lack their frame.
        boolean isComparable = !isTailored && !context.goal().isNative() && !input.declaresSlots();
        boolean isWorse = isComparable && size > largestAcceptable(codec.size(input));
        return isWorse ? result(Fate.KEPT, input) : result(Fate.OPTIMISED, output);
    }

    private Code lower(Body body) {
        boolean countsBytes = options.level() != Level.O1 && !context.goal().isNative();
        Code code = codec.lower(body, countsBytes ? Effort.THOROUGH : Effort.QUICK, mayThrow);
        if (options.verify()) {
            codec.verify(body.signature(), code);
        }
        return code;
    }

    private Result result(Fate fate, Code code) {
        return new Result(fate, code, phases.dump());
    }

    /** Only {@code -O3} lets a function grow, to about twice its size. */
    private int largestAcceptable(int inputSize) {
        return options.level() == Level.O3 ? 2 * inputSize + FREE_GROWTH : inputSize;
    }

    void addTimesTo(Map<String, Long> times) {
        phases.addTimesTo(times);
    }
}
