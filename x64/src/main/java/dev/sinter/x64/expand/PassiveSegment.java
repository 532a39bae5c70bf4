package dev.sinter.x64.expand;

import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Context;

/**
 * A data or element segment as code sees it. One that is not passive has been dropped by then, and has no cell.
 *
 * @param start where it is in the image's data
 * @param droppedCell the field that counts its dropped items, or {@link Layout#NO_OFFSET}
 */
record PassiveSegment(int start, int length, int droppedCell) {
    static PassiveSegment ofData(ModulePlan plan, int segment) {
        int length = plan.program().dataSegments().get(segment).bytes().length();
        return new PassiveSegment(
                plan.segments().dataStart(segment), length, plan.layout().droppedData(segment));
    }

    static PassiveSegment ofElements(ModulePlan plan, int segment) {
        int length = plan.program().elementSegments().get(segment).length();
        return new PassiveSegment(
                plan.segments().itemStart(segment), length, plan.layout().droppedElements(segment));
    }

    /** The address of the segment's first item, after a check that it still has {@code count} from {@code index} on. */
    int checkedStart(Builder out, int index, int count, Trap.Kind kind) {
        int left = droppedCell == Layout.NO_OFFSET
                ? out.i64(0)
                : out.compute(Opcode.I64_SUB, out.i64(length), out.field(ValueType.I64, droppedCell));
        out.checkRange(index, count, left, kind);
        return out.plus(out.constantField(Context.DATA), start);
    }

    void drop(Builder out) {
        if (droppedCell != Layout.NO_OFFSET) {
            out.setField(droppedCell, out.i64(length));
        }
    }
}
