package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.Tailor;
import dev.sinter.opt.egraph.StreamingSimplifier;
import dev.sinter.wasm.code.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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

    private final Compilation compilation;
    private final Program program;
    private final Context context;
    private final Plan plan;
    private final BodyCodec codec;
    private final Options options;
    private final Rewriter.Factory rewriters;
    private final List<Pipeline.Step> steps = new ArrayList<>();

    /** Lifting, tailoring, each step, then lowering. */
    private final List<String> phases = new ArrayList<>(List.of(LIFT, TAILOR));

    private final long[] nanoseconds;
    private final StringBuilder dump = new StringBuilder();
    private @Nullable Printer printer;
    private int phase;
    private long phaseStart;

    FunctionOptimizer(Compilation compilation, Context context, Plan plan, Options options) {
        this.compilation = compilation;
        this.program = compilation.program();
        this.context = context;
        this.plan = plan;
        this.codec = compilation.codecs().get();
        this.options = options;
        this.rewriters = StreamingSimplifier.factory(context);
        for (Pipeline.Step step : Pipeline.STEPS) {
            if (options.enables(step)) {
                steps.add(step);
                phases.add(step.name());
            }
        }
        phases.add(LOWER);
        nanoseconds = new long[phases.size()];
    }

    /** Optimises a function that has code. */
    Result optimize(int function) {
        Code input = Objects.requireNonNull(program.functions().get(function).code());
        if (plan.absorbs(function)) {
            return new Result(Fate.INLINED, input, "");
        }
        dump.setLength(0);
        phase = 0;
        phaseStart = System.nanoTime();
        Tailor tailor = new Tailor(plan, function, codec);
        try {
            return improve(function, input, tailor);
        } catch (Budget.Exhausted e) {
            return result(Fate.TOO_LARGE, plan.variant(function) == function ? input : lower(tailor.forwarder()));
        } catch (RuntimeException e) {
            throw new PassFailure(phases.get(phase), "function " + compilation.nameOf(function), e);
        } finally {
            nanoseconds[phase] += System.nanoTime() - phaseStart;
        }
    }

    private Result improve(int function, Code input, Tailor tailor) {
        Body body = streams() ? stream(function, input) : tailor.lift();
        if (body == null) {
            return result(Fate.CARRIED_THROUGH, input);
        }
        endPhase(function, body);
        boolean isTailored = tailor.prepare(body);
        endPhase(function, body);
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i).pass().run(body, context);
            endPhase(function, body);
        }
        isTailored |= tailor.finish(body);
        Code output = lower(body);
        int size = codec.size(output);
        if (size > MAX_FUNCTION_SIZE) {
            throw new Budget.Exhausted();
        }
        // The input of a tailored function would keep the originals of its callees alive.
        boolean isWorse = !isTailored && size > largestAcceptable(codec.size(input));
        return isWorse ? result(Fate.KEPT, input) : result(Fate.OPTIMISED, output);
    }

    /** At {@code -O1} the work of {@code simplify} is done while lifting. */
    private boolean streams() {
        return options.level() == Level.O1 && !options.skipped().contains("simplify");
    }

    private @Nullable Body stream(int function, Code input) {
        return codec.lift(program.functionType(function), input, rewriters);
    }

    private Code lower(Body body) {
        Code code = codec.lower(body, options.level() == Level.O1 ? Effort.QUICK : Effort.THOROUGH);
        if (options.verify()) {
            codec.verify(body.signature(), code);
        }
        return code;
    }

    private Result result(Fate fate, Code code) {
        return new Result(fate, code, dump.toString());
    }

    /** Only {@code -O3} lets a function grow, to about twice its size. */
    private int largestAcceptable(int inputSize) {
        return options.level() == Level.O3 ? 2 * inputSize + FREE_GROWTH : inputSize;
    }

    private void endPhase(int function, Body body) {
        if (options.verify()) {
            Verifier.verify(body, program);
        }
        if (options.printAfter().contains(phases.get(phase))) {
            dump.append("; after ").append(phases.get(phase)).append('\n');
            printer = printer == null ? new Printer(program) : printer;
            dump.append(printer.function(function, body));
        }
        long now = System.nanoTime();
        nanoseconds[phase++] += now - phaseStart;
        phaseStart = now;
    }

    void addTimesTo(Map<String, Long> times) {
        for (int i = 0; i < phases.size(); i++) {
            times.put(phases.get(i), times.getOrDefault(phases.get(i), 0L) + nanoseconds[i]);
        }
    }
}
