package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Inlining;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/** Notes where the code that is being written passes from one inlined call to another. */
final class InliningWriter {
    private final Body body;
    private final IntArrayList offsets = new IntArrayList(0);
    private final IntArrayList locations = new IntArrayList(0);
    private int location = Inlining.OWN_CODE;

    InliningWriter(Body body) {
        this.body = body;
    }

    /** A constant serves users anywhere, so it stays in the stretch before it. */
    void note(int instruction, int offset) {
        if (body.location(instruction) != location && !body.opcode(instruction).has(Traits.CONSTANT)) {
            location = body.location(instruction);
            offsets.add(offset);
            locations.add(location);
        }
    }

    Inlining finish() {
        return offsets.isEmpty()
                ? Inlining.NONE
                : new Inlining(List.copyOf(body.inlinedCalls()), offsets.toIntArray(), locations.toIntArray());
    }
}
