package dev.sinter.wasm.custom;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code producers} section: the languages, tools and kits that made a module, each with its version. */
public final class ProducersSection {
    public static final String NAME = "producers";

    public static final String LANGUAGE = "language";
    public static final String PROCESSED_BY = "processed-by";
    public static final String SDK = "sdk";

    private final Map<String, Map<String, String>> fields = new LinkedHashMap<>();

    /** A section with no entries. Its fields are ordered now, since LLVM writes them in this order. */
    public ProducersSection() {
        for (String field : List.of(LANGUAGE, PROCESSED_BY, SDK)) {
            fields.put(field, new LinkedHashMap<>());
        }
    }

    public static ProducersSection read(Slice payload) {
        ProducersSection section = new ProducersSection();
        section.merge(payload);
        return section;
    }

    /** Adds the entries of another section's payload. */
    public void merge(Slice payload) {
        ByteReader in = payload.reader();
        for (int fieldCount = in.count(); fieldCount > 0; fieldCount--) {
            String field = in.name();
            for (int count = in.count(); count > 0; count--) {
                add(field, in.name(), in.name());
            }
        }
        if (in.hasMore()) {
            throw in.error("the producers section is longer than its content");
        }
    }

    /** Adds an entry. A field may list a name only once, so the first version stays. */
    public void add(String field, String name, String version) {
        Map<String, String> versions = fields.get(field);
        if (versions == null) {
            versions = new LinkedHashMap<>();
            fields.put(field, versions);
        }
        versions.putIfAbsent(name, version);
    }

    /** The versions by name, in the order of their addition. */
    public Map<String, String> entries(String field) {
        return Collections.unmodifiableMap(fields.getOrDefault(field, Map.of()));
    }

    public Slice write() {
        List<String> used = new ArrayList<>();
        for (String field : fields.keySet()) {
            if (!entries(field).isEmpty()) {
                used.add(field);
            }
        }
        ByteWriter out = new ByteWriter();
        out.u32(used.size());
        for (String field : used) {
            out.name(field);
            out.u32(entries(field).size());
            for (Map.Entry<String, String> entry : entries(field).entrySet()) {
                out.name(entry.getKey());
                out.name(entry.getValue());
            }
        }
        return out.toSlice();
    }
}
