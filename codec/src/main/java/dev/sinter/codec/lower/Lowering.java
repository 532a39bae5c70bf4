package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.Declarations;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The way back from SSA to WebAssembly. Compilers' output is tight already, so each step here is chosen by its cost in
 * bytes.
 */
public final class Lowering {
    private Lowering() {}

    /** The code for a body, which this changes on the way. */
    public static Code lower(Body body, Declarations declarations, Effort effort, IntPredicate mayThrow) {
        boolean isThorough = effort == Effort.THOROUGH;
        SlotTable slots = SlotTable.extract(body);
        IrreducibleLoops.remove(body);
        if (isThorough) {
            EarlyReturns.duplicate(body);
        }
        Unwinding unwinding = Unwinding.prepare(body, declarations, mayThrow);
        Schedule schedule = Scheduler.schedule(body, declarations, unwinding);
        Webs webs = Webs.coalesce(body, schedule);
        Copies copies =
                isThorough ? CopyPlacer.place(body, schedule, webs) : CopyPlacer.placeSingly(body, schedule, webs);
        BlockResults results =
                isThorough ? BlockResults.choose(body, schedule, copies) : BlockResults.none(body, schedule, copies);
        List<Outline.Item> outline = Structurer.structure(body, schedule, copies, results);
        Listing listing = new Listing(body, declarations, schedule, copies, results, outline);
        Guards.insert(body, unwinding, listing);
        if (isThorough) {
            StackForwarding.run(body, schedule, webs, listing);
        }
        Locals locals = Locals.allocate(body, webs, listing);
        UnsetLocals.relax(body, declarations, listing, locals);
        locals.number();
        if (locals.count() + (slots.isEmpty() ? 0 : Code.FRAME_LOCALS) > InputLimits.LOCALS) {
            throw new Budget.Exhausted();
        }
        return new CodeWriter(body, listing, locals, declarations).write(slots);
    }
}
