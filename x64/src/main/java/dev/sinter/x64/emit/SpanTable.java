package dev.sinter.x64.emit;

import dev.sinter.x64.image.Origins;
import dev.sinter.x64.image.Spans;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the spans of an image's functions, and numbers their origins. */
final class SpanTable {
    private final Origins origins;
    private final IntArrayList starts = new IntArrayList();
    private final IntArrayList frameSizes = new IntArrayList();
    private final IntArrayList spanOrigins = new IntArrayList();

    private final List<String> names = new ArrayList<>();
    private final IntArrayList callers = new IntArrayList();

    /** The origin of a name within a caller, by the caller. */
    private final Map<Map.Entry<Integer, String>, Integer> numbers = new HashMap<>();

    SpanTable(Origins origins) {
        this.origins = origins;
    }

    /** Adds the spans of the next function, as {@link FunctionCode} has them. */
    void add(int symbol, int offset, int[] spans) {
        Int2IntOpenHashMap known = new Int2IntOpenHashMap(0);
        for (int row = 0; row < spans.length; row += FunctionCode.SPAN_ROW) {
            int location = spans[row + 2];
            if (!known.containsKey(location)) {
                known.put(location, symbol < 0 ? Spans.NONE : number(origins.of(symbol, location)));
            }
            addSpan(offset + spans[row], spans[row + 1], known.get(location));
        }
    }

    private void addSpan(int start, int frameSize, int origin) {
        // Padding that came to nothing may have been all of a span.
        if (!starts.isEmpty() && starts.topInt() == start) {
            starts.popInt();
            frameSizes.popInt();
            spanOrigins.popInt();
        }
        if (starts.isEmpty() || frameSizes.topInt() != frameSize || spanOrigins.topInt() != origin) {
            starts.add(start);
            frameSizes.add(frameSize);
            spanOrigins.add(origin);
        }
    }

    private int number(List<String> chain) {
        int origin = Spans.NONE;
        for (String name : chain.reversed()) {
            Integer known = numbers.putIfAbsent(Map.entry(origin, name), names.size());
            if (known == null) {
                names.add(name);
                callers.add(origin);
            }
            origin = known == null ? names.size() - 1 : known;
        }
        return origin;
    }

    Spans finish() {
        return new Spans(
                starts.toIntArray(), frameSizes.toIntArray(), spanOrigins.toIntArray(), names, callers.toIntArray());
    }
}
