package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.opt.egraph.StreamingSimplifier;
import dev.sinter.opt.memory.Effects;
import dev.sinter.opt.objects.Heap;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's driver on the way to machine code: lifts a function and takes it through {@link Pipeline#NATIVE}. */
public final class Finisher {
    private final Program program;
    private final BodyCodec codec;
    private final Context context;
    private final Rewriter.@Nullable Factory rewriters;
    private final List<Pipeline.Step> steps;
    private final Phases phases;

    public Finisher(Program program, BodyCodec codec, Options options) {
        this.program = program;
        this.codec = codec;
        Goal goal = Goal.of(program, options.level(), Target.NATIVE);
        context = new Context(
                program, goal, options.rules(), Effects.unknown(program), Heap.unknown(program), options.skipped());
        rewriters = options.streams() ? StreamingSimplifier.factory(context) : null;
        steps = options.enabled(Pipeline.NATIVE, goal);
        List<String> names = new ArrayList<>(List.of(FunctionOptimizer.LIFT));
        for (Pipeline.Step step : steps) {
            names.add(step.name());
        }
        phases = new Phases(program, options, names);
    }

    /**
     * The last SSA form of a function that has code.
     *
     * @throws Budget.Exhausted if that would take too long
     */
    public Body finish(int index) {
        Code code = Objects.requireNonNull(program.functions().get(index).code());
        FunctionType signature = program.functionType(index);
        phases.start(index);
        try {
            Body body = rewriters == null ? codec.lift(signature, code) : codec.lift(signature, code, rewriters);
            phases.end(body);
            phases.run(steps, body, context);
            return body;
        } catch (Budget.Exhausted e) {
            throw e;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw phases.failure(e);
        }
    }

    /** What was asked to be printed on the last function's way. */
    public String dump() {
        return phases.dump();
    }

    public void addTimesTo(Map<String, Long> times) {
        phases.addTimesTo(times);
    }
}
