package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.type.Declarations;
import java.util.List;

/**
 * The way back from SSA to WebAssembly. Compilers' output is tight already, so each step here is chosen by its cost in
 * bytes.
 */
public final class Lowering {
    private Lowering() {}

    /** The code for a body, which this changes on the way. */
    public static Code lower(Body body, Declarations declarations) {
        IrreducibleLoops.remove(body);
        EarlyReturns.duplicate(body);
        Schedule schedule = Scheduler.schedule(body, declarations);
        Webs webs = Webs.coalesce(body, LiveRanges.compute(body, schedule));
        Copies copies = CopyPlacer.place(body, schedule, webs);
        BlockResults results = BlockResults.choose(body, schedule, copies);
        Locals locals = Locals.allocate(body, schedule, webs, copies);
        if (locals.count() > InstructionReader.MAX_LOCALS) {
            throw new Budget.Exhausted();
        }
        List<Outline.Item> outline = Structurer.structure(body, schedule, copies, results);
        return new CodeWriter(body, schedule, copies, results, locals, declarations).write(outline);
    }
}
