package dev.sinter.x64.prepare;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.opt.Finisher;
import dev.sinter.opt.Options;
import java.util.Map;

/** Brings functions into SSA form for the last time, on one thread. */
public final class Preparer {
    private final Program program;
    private final Finisher finisher;

    Preparer(Program program, Options options) {
        this.program = program;
        this.finisher = new Finisher(program, new WasmCodec(program, true), options);
    }

    /** The body of a function that has code. It may hold pure values that nothing uses. */
    public Body prepare(int index, StringBuilder dump) {
        Function function = program.functions().get(index);
        try {
            Refusals.check(program, function);
            Body body = finisher.finish(index);
            dump.append(finisher.dump());
            return body;
        } catch (Budget.Exhausted e) {
            throw Refusals.tooLarge(function);
        }
    }

    public void addTimesTo(Map<String, Long> times) {
        finisher.addTimesTo(times);
    }
}
