package dev.sinter.x64.prepare;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.opt.Context;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.egraph.StreamingSimplifier;
import dev.sinter.opt.memory.Effects;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.FunctionType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brings functions into SSA form for the last time, on one thread. */
public final class Preparer {
    private final Program program;
    private final WasmCodec codec;
    private final Rewriter.@Nullable Factory rewriters;

    Preparer(Program program, Options options) {
        this.program = program;
        this.codec = new WasmCodec(program, true);
        Goal goal = new Goal(options.level(), program.features());
        Context context = new Context(program, goal, options.rules(), Effects.unknown(program), options.skipped());
        boolean streams = options.level() == Level.O1 && !options.skipped().contains("simplify");
        this.rewriters = streams ? StreamingSimplifier.factory(context) : null;
    }

    /** The body of a function that has code. It may hold pure values that nothing uses. */
    public Body prepare(int index) {
        Function function = program.functions().get(index);
        Code code = Objects.requireNonNull(function.code());
        FunctionType signature = program.functionType(index);
        try {
            Body body = rewriters == null ? codec.lift(signature, code) : codec.lift(signature, code, rewriters);
            if (body == null) {
                throw Refusals.unsupported(function, code);
            }
            return body;
        } catch (Budget.Exhausted e) {
            throw Refusals.tooLarge(function);
        }
    }
}
