package dev.sinter.wasm.custom;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectRBTreeMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectSortedMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The {@code name} section, which gives debuggers and stack traces a name for each index. The maps are the section's
 * own and may be edited.
 */
public final class NameSection {
    public static final String NAME = "name";

    /** The ids of the subsections that name things within each function, and go stale when bodies change or move. */
    public static final int LOCALS = 2;

    public static final int LABELS = 3;

    /** The id of the subsection that names the fields of structures. */
    private static final int FIELDS = 10;

    private static final int MODULE = 0;
    private static final int ID_COUNT = 256;

    /** The index spaces whose names are decoded. */
    public enum Space {
        FUNCTION(1),
        TYPE(4),
        TABLE(5),
        MEMORY(6),
        GLOBAL(7),
        ELEMENT_SEGMENT(8),
        DATA_SEGMENT(9),
        TAG(11);

        private final int id;

        Space(int id) {
            this.id = id;
        }
    }

    private final Int2ObjectMap<Int2ObjectMap<String>> namesById = new Int2ObjectOpenHashMap<>();
    private final Int2ObjectMap<Slice> opaqueSubsections = new Int2ObjectOpenHashMap<>();
    private final Int2ObjectSortedMap<Slice> fields = new Int2ObjectRBTreeMap<>();
    private @Nullable String moduleName;

    public NameSection() {
        for (Space space : Space.values()) {
            namesById.put(space.id, new Int2ObjectOpenHashMap<>());
        }
    }

    /** Throws if the section is malformed, which by the specification must not make its module invalid. */
    public static NameSection read(Slice payload) {
        NameSection section = new NameSection();
        for (ByteReader in = payload.reader(); in.hasMore(); ) {
            section.readSubsection(in.u8(), in.sized().reader());
        }
        return section;
    }

    private void readSubsection(int id, ByteReader in) {
        Int2ObjectMap<String> names = namesById.get(id);
        if (id == MODULE) {
            moduleName = in.name();
        } else if (id == FIELDS) {
            for (int count = in.count(); count > 0; count--) {
                fields.put(in.u32(), skipNames(in));
            }
        } else if (names == null) {
            opaqueSubsections.put(id, in.rest());
        } else {
            for (int count = in.count(); count > 0; count--) {
                names.put(in.u32(), in.name());
            }
        }
        if (in.hasMore()) {
            throw in.error("a subsection of the name section is longer than its content");
        }
    }

    private static Slice skipNames(ByteReader in) {
        int start = in.position();
        for (int count = in.count(); count > 0; count--) {
            in.u32();
            in.name();
        }
        return new Slice(in.source(), start, in.position());
    }

    /** By type, the names of its fields as they are encoded. */
    public Int2ObjectMap<Slice> fields() {
        return fields;
    }

    public @Nullable String moduleName() {
        return moduleName;
    }

    public void setModuleName(@Nullable String moduleName) {
        this.moduleName = moduleName;
    }

    /** The names by index. */
    public Int2ObjectMap<String> names(Space space) {
        return namesById.get(space.id);
    }

    /** The payloads of the other subsections by id: the names of locals and labels, and unknown ones. */
    public Int2ObjectMap<Slice> opaqueSubsections() {
        return opaqueSubsections;
    }

    /** The payload, with subsections and indices in rising order; it is empty if nothing has a name. */
    public Slice write() {
        ByteWriter out = new ByteWriter();
        for (int id = 0; id < ID_COUNT; id++) {
            Slice subsection = subsection(id);
            if (subsection != null) {
                out.u8(id);
                out.sized(subsection);
            }
        }
        return out.toSlice();
    }

    private @Nullable Slice subsection(int id) {
        if (id == MODULE && moduleName != null) {
            ByteWriter out = new ByteWriter();
            out.name(moduleName);
            return out.toSlice();
        }
        if (id == FIELDS && !fields.isEmpty()) {
            ByteWriter out = new ByteWriter();
            out.u32(fields.size());
            for (Int2ObjectMap.Entry<Slice> type : fields.int2ObjectEntrySet()) {
                out.u32(type.getIntKey());
                out.bytes(type.getValue());
            }
            return out.toSlice();
        }
        Int2ObjectMap<String> names = namesById.get(id);
        return names == null || names.isEmpty() ? opaqueSubsections.get(id) : encode(names);
    }

    private static Slice encode(Int2ObjectMap<String> names) {
        int[] indices = names.keySet().toIntArray();
        Arrays.sort(indices);
        ByteWriter out = new ByteWriter();
        out.u32(indices.length);
        for (int index : indices) {
            out.u32(index);
            out.name(names.get(index));
        }
        return out.toSlice();
    }
}
