package dev.sinter.wasm.code;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** A copy of a function's code in which some instructions are replaced. Replacements are made from first to last. */
public final class Patch {
    private final Code original;
    private final ByteWriter out;
    private final Relocations relocations;
    private final IntArrayList stretchOffsets = new IntArrayList();
    private final IntArrayList stretchLocations = new IntArrayList();

    /** How far the original has been copied or skipped: in its source, its relocations and its inlined stretches. */
    private int position;

    private int relocation;
    private int stretch;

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
        int[] starts = original.inlining().offsets();
        for (; stretch < starts.length && origin + starts[stretch] < end; stretch++) {
            startStretch(out.size() + Math.min(origin + starts[stretch], start) - position);
        }
        out.bytes(original.bytes().source().bytes(), position, start);
        position = end;
    }

    private void startStretch(int offset) {
        if (!stretchOffsets.isEmpty() && stretchOffsets.topInt() == offset) {
            stretchOffsets.popInt();
            stretchLocations.popInt();
        }
        stretchOffsets.add(offset);
        stretchLocations.add(original.inlining().locations()[stretch]);
    }

    public ByteWriter out() {
        return out;
    }

    public void writeSite(RelocationType type, int target) {
        relocations.add(out.size(), type, target, 0);
        out.u8(0);
    }

    public Code finish() {
        cut(original.bytes().end(), original.bytes().end());
        Inlining inlining = stretch == 0
                ? original.inlining()
                : new Inlining(original.inlining().calls(), stretchOffsets.toIntArray(), stretchLocations.toIntArray());
        return new Code(Slice.of(out.toArray()), relocations, inlining);
    }
}
