package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.Rows;
import dev.sinter.wasm.debug.SourceTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One function's frames, those that its compiler inlined and those that Sinter did, with the code that each covers. */
final class FrameTree {
    static final class Frame {
        final int subprogram;

        /** The place that it was called from, or NONE. */
        final int site;

        final Frame parent;
        final int depth;

        /** Those that cover some code, in the order of their first addresses. */
        final List<Frame> children = new ArrayList<>(0);

        /** The start and the end of each range, as offsets in the function. */
        final IntArrayList bounds = new IntArrayList(2);

        private final int number;

        /** The root is its own parent. */
        private Frame(int subprogram) {
            this.subprogram = subprogram;
            site = NONE;
            parent = this;
            depth = 0;
            number = 0;
        }

        private Frame(int subprogram, int site, Frame parent, int number) {
            this.subprogram = subprogram;
            this.site = site;
            this.parent = parent;
            this.depth = parent.depth + 1;
            this.number = number;
        }

        private void open(int offset) {
            if (bounds.isEmpty()) {
                parent.children.add(this);
            }
            bounds.add(offset);
        }
    }

    final Frame root;

    private final SourceTable table;
    private final Provenance provenance;

    /** The frames below the root, by their parent, subprogram and site. */
    private final Rows keys = new Rows(3);

    private final List<Frame> frames = new ArrayList<>();

    /** By one more than the inlined call, so that the function's own comes first. */
    private final Frame[] callFrames;

    FrameTree(SourceTable table, String name, Provenance provenance, int length) {
        this.table = table;
        this.provenance = provenance;
        int[] subprograms = subprogramsOfCalls();
        callFrames = new Frame[subprograms.length];
        root = new Frame(subprograms[0] != NONE ? subprograms[0] : undeclared(name));
        callFrames[0] = root;
        for (int i = 1; i < callFrames.length; i++) {
            Provenance.Call call = provenance.calls().get(i - 1);
            int subprogram = subprograms[i] != NONE ? subprograms[i] : undeclared(call.callee());
            callFrames[i] = child(frameAt(call.caller()), subprogram, Provenance.position(call.caller()));
        }
        cover(length);
    }

    private static int slot(long location) {
        return Math.max(0, Provenance.call(location) + 1);
    }

    /** Any place in a call's code says which subprogram was called. */
    private int[] subprogramsOfCalls() {
        int[] subprograms = new int[provenance.calls().size() + 1];
        Arrays.fill(subprograms, NONE);
        for (Provenance.Call call : provenance.calls()) {
            noteSubprogram(call.caller(), subprograms);
        }
        for (long location : provenance.locations()) {
            noteSubprogram(location, subprograms);
        }
        return subprograms;
    }

    private void noteSubprogram(long location, int[] subprograms) {
        if (subprograms[slot(location)] == NONE) {
            subprograms[slot(location)] =
                    table.subprogram(table.chain(Provenance.position(location)).topInt());
        }
    }

    /** A function without DWARF of its own has a frame all the same. Its symbol may be mangled, and so is both names. */
    private int undeclared(String symbol) {
        int name = table.addWord(symbol);
        return table.addSubprogram(new SourceTable.Subprogram(NONE, 0, name, symbol.startsWith("_") ? name : NONE));
    }

    private Frame frameAt(long location) {
        Frame frame = callFrames[slot(location)];
        if (table.caller(Provenance.position(location)) != NONE) {
            IntArrayList chain = table.chain(Provenance.position(location));
            for (int i = chain.size() - 1; i > 0; i--) {
                frame = child(frame, table.subprogram(chain.getInt(i - 1)), chain.getInt(i));
            }
        }
        return frame;
    }

    private Frame child(Frame parent, int subprogram, int site) {
        int key = keys.number(parent.number, subprogram, site);
        if (key == frames.size()) {
            frames.add(new Frame(subprogram, site, parent, key + 1));
        }
        return frames.get(key);
    }

    private void cover(int length) {
        Frame current = root;
        for (int stretch = 0; stretch < provenance.offsets().length; stretch++) {
            Frame next = frameAt(provenance.locations()[stretch]);
            pass(current, next, provenance.offsets()[stretch]);
            current = next;
        }
        pass(current, root, length);
    }

    /** Ends the ranges of the frames that are left, and starts those of the ones that are entered. */
    private static void pass(Frame from, Frame to, int offset) {
        for (Frame left = from, entered = to; !left.equals(entered); ) {
            if (left.depth >= entered.depth) {
                left.bounds.add(offset);
                left = left.parent;
            } else {
                entered.open(offset);
                entered = entered.parent;
            }
        }
    }
}
