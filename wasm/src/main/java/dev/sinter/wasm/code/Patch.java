package dev.sinter.wasm.code;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;

/** A copy of a function's code in which some instructions are replaced. Replacements are made from first to last. */
public final class Patch {
    private final Code original;
    private final ByteWriter out;
    private final Relocations relocations;
    private final BranchHints hints = new BranchHints();
    private final Provenance.Builder stretches = new Provenance.Builder();

    /** How far the original has been copied or skipped: in its source, its relocations, its stretches and its hints. */
    private int position;

    private int relocation;
    private int stretch;
    private int hint;

    public Patch(Code original) {
        this.original = original;
        out = new ByteWriter(original.bytes().length());
        relocations = new Relocations(original.relocations().count());
        position = original.bytes().start();
    }

    /** Leaves out the bytes between two offsets in the source. What is written next takes their place. */
    public void cut(int start, int end) {
        Relocations old = original.relocations();
        int origin = original.bytes().start();
        for (; relocation < old.count() && origin + old.offset(relocation) < end; relocation++) {
            int site = origin + old.offset(relocation);
            if (site < start) {
                int offset = out.size() + site - position;
                relocations.add(offset, old.type(relocation), old.target(relocation), old.addend(relocation));
            }
        }
        int[] starts = original.provenance().offsets();
        for (; stretch < starts.length && origin + starts[stretch] < end; stretch++) {
            int offset = out.size() + Math.min(origin + starts[stretch], start) - position;
            stretches.add(offset, original.provenance().locations()[stretch]);
        }
        for (; hint < original.hints().count() && origin + original.hints().offset(hint) < end; hint++) {
            int branch = origin + original.hints().offset(hint);
            if (branch < start) {
                hints.add(out.size() + branch - position, original.hints().isLikely(hint));
            }
        }
        out.bytes(original.bytes().source().bytes(), position, start);
        position = end;
    }

    public ByteWriter out() {
        return out;
    }

    /** Writes some instructions, with their relocations. */
    public void write(Code code) {
        Relocations own = code.relocations();
        for (int i = 0; i < own.count(); i++) {
            relocations.add(out.size() + own.offset(i), own.type(i), own.target(i), own.addend(i));
        }
        out.bytes(code.bytes());
    }

    public void writeSite(RelocationType type, int target) {
        relocations.add(out.size(), type, target, 0);
        out.u8(0);
    }

    public Code finish() {
        cut(original.bytes().end(), original.bytes().end());
        Provenance provenance = stretches.build(original.provenance().calls());
        return new Code(Slice.of(out.toArray()), relocations, provenance, hints);
    }
}
