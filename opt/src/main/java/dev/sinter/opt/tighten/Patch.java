package dev.sinter.opt.tighten;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;

/** A copy of a function's code in which some instructions are replaced. Replacements are made from first to last. */
final class Patch {
    private final Code original;
    private final ByteWriter out;
    private final Relocations relocations;

    /** How far the original has been copied or skipped, in its source and in its relocations. */
    private int position;

    private int relocation;

    Patch(Code original) {
        this.original = original;
        out = new ByteWriter(original.bytes().length());
        relocations = new Relocations(original.relocations().count());
        position = original.bytes().start();
    }

    /** Leaves out the bytes between two offsets in the source. What is written next takes their place. */
    void cut(int start, int end) {
        Relocations old = original.relocations();
        int origin = original.bytes().start();
        for (; relocation < old.count() && origin + old.offset(relocation) < end; relocation++) {
            int site = origin + old.offset(relocation);
            if (site < start) {
                int offset = out.size() + site - position;
                relocations.add(offset, old.type(relocation), old.target(relocation), old.addend(relocation));
            }
        }
        out.bytes(original.bytes().source().bytes(), position, start);
        position = end;
    }

    ByteWriter out() {
        return out;
    }

    void writeSite(RelocationType type, int target) {
        relocations.add(out.size(), type, target, 0);
        out.u8(0);
    }

    Code finish() {
        cut(original.bytes().end(), original.bytes().end());
        return new Code(Slice.of(out.toArray()), relocations);
    }
}
