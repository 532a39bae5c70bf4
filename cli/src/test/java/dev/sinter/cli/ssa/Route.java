package dev.sinter.cli.ssa;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.verify.InvalidBodyException;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.Context;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.opt.Pipeline;
import dev.sinter.opt.Target;
import dev.sinter.opt.egraph.StreamingSimplifier;
import dev.sinter.opt.memory.Effects;
import dev.sinter.opt.memory.Footprint;
import dev.sinter.opt.objects.Heap;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A way through the compiler that must not change what a body does. The body is verified after every step.
 *
 * @param lowers whether the passes are followed by lowering to WebAssembly, validating that, and lifting it again
 */
record Route(Level level, Target target, List<Pipeline.Step> steps, boolean lowers) {
    static final List<Pipeline.Step> ALL_STEPS =
            Stream.concat(Pipeline.STEPS.stream(), Pipeline.NATIVE.stream()).toList();
    static final Route DIRECT = new Route(Level.O0, Target.WASM, List.of(), false);

    /** A level's passes, then lowering. Unlike the optimiser, it never falls back on the input. */
    static Route of(Level level) {
        return new Route(level, Target.WASM, enabled(Pipeline.STEPS, goal(level, Target.WASM)), true);
    }

    /** A level's passes on the way to machine code. */
    static Route toProcessor(Level level) {
        return new Route(level, Target.NATIVE, enabled(ALL_STEPS, goal(level, Target.NATIVE)), false);
    }

    private static List<Pipeline.Step> enabled(List<Pipeline.Step> steps, Goal goal) {
        return steps.stream().filter(step -> step.scope().includes(goal)).toList();
    }

    private static Goal goal(Level level, Target target) {
        return new Goal(level, target, EnumSet.allOf(Feature.class));
    }

    /** Changes the body on the way, knowing nothing of the other functions. */
    Body apply(Body body, Program program) {
        return apply(body, program, Effects.unknown(program));
    }

    private Body apply(Body body, Program program, Effects effects) {
        verify(body, program, "before the passes");
        Context context = new Context(
                program, goal(level, target), RuleBook.standard(), effects, Heap.unknown(program), Set.of());
        for (Pipeline.Step step : steps) {
            step.pass().run(body, context);
            verify(body, program, "after " + step.name());
        }
        if (!lowers) {
            return body;
        }
        WasmCodec codec = new WasmCodec(program);
        Code code = codec.lower(body);
        codec.verify(body.signature(), code);
        if (level == Level.O1) {
            Body streamed = codec.lift(body.signature(), code, StreamingSimplifier.factory(context));
            verify(streamed, program, "after streaming");
            code = codec.lower(streamed, Effort.QUICK);
            codec.verify(body.signature(), code);
        }
        Body lifted = codec.lift(body.signature(), code);
        verify(lifted, program, "after lowering and lifting");
        return lifted;
    }

    private static void verify(Body body, Program program, String when) {
        try {
            Verifier.verify(body, program);
        } catch (InvalidBodyException fault) {
            throw new IllegalStateException(when + ": " + fault.getMessage(), fault);
        }
    }

    /** Reads a program and takes each of its bodies this way. */
    ParsedProgram apply(String file, String text) {
        return apply(Parser.parse(file, text));
    }

    ParsedProgram apply(ParsedProgram parsed) {
        Program program = parsed.program();
        Footprint[] footprints = new Footprint[program.functions().size()];
        parsed.bodies().forEach((index, body) -> {
            body.setDistinctParameters(program.functions().get(index).promises().distinctParameters());
            verify(body, program, "as written");
            footprints[index] = Footprint.of(body, program);
        });
        Effects effects = Effects.solve(program, footprints, null);
        parsed.bodies().replaceAll((_, body) -> apply(body, program, effects));
        return parsed;
    }

    @Override
    public String toString() {
        List<String> names = steps.stream().map(Pipeline.Step::name).toList();
        return level + " " + names + (lowers ? " and lowering" : "");
    }
}
