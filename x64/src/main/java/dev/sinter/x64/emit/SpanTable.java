package dev.sinter.x64.emit;

import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.x64.image.Landings;
import dev.sinter.x64.image.Origins;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the spans of an image's functions, and numbers their origins. */
final class SpanTable {
    private final Origins origins;
    private final IntArrayList starts = new IntArrayList();
    private final IntArrayList frameSizes = new IntArrayList();
    private final IntArrayList savedRegisters = new IntArrayList();
    private final IntArrayList spanOrigins = new IntArrayList();

    private final List<SourceFrame> frames = new ArrayList<>();
    private final IntArrayList callers = new IntArrayList();
    private final IntArrayList returns = new IntArrayList();
    private final IntArrayList landings = new IntArrayList();

    /** The origin of a frame within a caller, by the caller. */
    private final Map<Map.Entry<Integer, SourceFrame>, Integer> numbers = new HashMap<>();

    SpanTable(Origins origins) {
        this.origins = origins;
    }

    /** Adds the spans and landings of the next function. */
    void add(int symbol, int offset, FunctionCode code) {
        int[] spans = code.spans;
        int saved = Integer.compress(code.savedRegisters, Registers.CALLEE_SAVED);
        Long2IntOpenHashMap known = new Long2IntOpenHashMap(0);
        for (int row = 0; row < spans.length; row += FunctionCode.SPAN_ROW) {
            long location = Provenance.location(spans[row + 2], spans[row + 3]);
            if (!known.containsKey(location)) {
                known.put(location, symbol < 0 ? Spans.NONE : number(origins.of(symbol, location)));
            }
            addSpan(offset + spans[row], spans[row + 1], spans[row + 1] > 0 ? saved : 0, known.get(location));
        }
        for (int row = 0; row < code.landings.length; row += 2) {
            returns.add(offset + code.landings[row]);
            landings.add(offset + code.landings[row + 1]);
        }
    }

    private void addSpan(int start, int frameSize, int saved, int origin) {
        // Padding that came to nothing may have been all of a span.
        if (!starts.isEmpty() && starts.topInt() == start) {
            starts.popInt();
            frameSizes.popInt();
            savedRegisters.popInt();
            spanOrigins.popInt();
        }
        if (starts.isEmpty()
                || frameSizes.topInt() != frameSize
                || savedRegisters.topInt() != saved
                || spanOrigins.topInt() != origin) {
            starts.add(start);
            frameSizes.add(frameSize);
            savedRegisters.add(saved);
            spanOrigins.add(origin);
        }
    }

    private int number(List<SourceFrame> chain) {
        int origin = Spans.NONE;
        for (SourceFrame frame : chain.reversed()) {
            Integer known = numbers.putIfAbsent(Map.entry(origin, frame), frames.size());
            if (known == null) {
                frames.add(frame);
                callers.add(origin);
            }
            origin = known == null ? frames.size() - 1 : known;
        }
        return origin;
    }

    Spans finish() {
        return new Spans(
                starts.toIntArray(),
                frameSizes.toIntArray(),
                savedRegisters.toIntArray(),
                spanOrigins.toIntArray(),
                frames,
                callers.toIntArray(),
                new Landings(returns.toIntArray(), landings.toIntArray()));
    }
}
