package dev.sinter.wasm.sourcemap;

import static dev.sinter.wasm.debug.SourceTable.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the map for finished code. A map has no inlined frames, so it shows the innermost. */
public final class SourceMapWriter {
    private static final int[] UNMAPPED = {0};

    private final SourceTable table;
    private final @Nullable SourceMap input;
    private final ByteWriter segments = new ByteWriter();
    private final Mappings mappings = new Mappings(segments);

    /** By word. */
    private final Int2IntLinkedOpenHashMap sources = new Int2IntLinkedOpenHashMap();

    private int[] last = UNMAPPED;

    /** The targets are the input map's if there is one, and otherwise the lines of the table. */
    public SourceMapWriter(SourceTable table, @Nullable SourceMap input) {
        this.table = table;
        this.input = input;
    }

    /** Adds the next function, whose body starts at this offset in the file. Its locals go with its first stretch. */
    public void add(int start, Code code) {
        Provenance provenance = code.provenance();
        for (int stretch = 0; stretch < provenance.offsets().length; stretch++) {
            int offset = stretch == 0 ? start : start + provenance.offsets()[stretch];
            add(segment(offset, Provenance.position(provenance.locations()[stretch])));
        }
        add(new int[] {start + code.bytes().length()});
    }

    private int[] segment(int offset, int place) {
        if (input != null && table.mapping(place) != NONE) {
            return input.segment(offset, table.mapping(place));
        }
        if (input != null || table.line(place) == 0) {
            return new int[] {offset};
        }
        sources.putIfAbsent(table.file(place), sources.size());
        return new int[] {
            offset, sources.get(table.file(place)), table.line(place) - 1, Math.max(table.column(place) - 1, 0)
        };
    }

    private void add(int[] segment) {
        if (!Arrays.equals(segment, Mappings.SOURCE, segment.length, last, Mappings.SOURCE, last.length)) {
            mappings.add(segment);
            last = segment;
        }
    }

    public boolean isEmpty() {
        return segments.size() == 0;
    }

    public byte[] finish() {
        Map<String, Slice> members = input != null ? input.lastingMembers() : ownMembers();
        members.putIfAbsent("names", utf8("[]"));
        ByteWriter out = new ByteWriter();
        out.bytes(utf8("{\"version\":3,"));
        for (Map.Entry<String, Slice> member : members.entrySet()) {
            out.bytes(utf8(Printable.json(member.getKey()) + ":"));
            out.bytes(member.getValue());
            out.u8(',');
        }
        out.bytes(utf8("\"mappings\":\""));
        out.bytes(segments.toSlice());
        out.bytes(utf8("\"}\n"));
        return out.toArray();
    }

    private Map<String, Slice> ownMembers() {
        StringJoiner paths = new StringJoiner(",", "[", "]");
        for (int word : sources.keySet().toIntArray()) {
            paths.add(Printable.json(table.text(word)));
        }
        return new LinkedHashMap<>(Map.of("sources", utf8(paths.toString())));
    }

    private static Slice utf8(String text) {
        return Slice.of(text.getBytes(UTF_8));
    }
}
