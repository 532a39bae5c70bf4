package dev.sinter.ir.program;

import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ExternalType.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lists of a program, whose members are known by their indices. */
public enum IndexSpace {
    TYPE("type"),
    FUNCTION("func"),
    MEMORY("memory"),
    GLOBAL("global"),
    TABLE("table"),
    SYMBOL("symbol"),
    ELEMENT("elem"),
    DATA("data"),
    TAG("tag"),
    OBJECT("object");

    /** Those that an SSA instruction can name. Each may refer to those before it. */
    public static final List<IndexSpace> IN_SSA = List.of(values()).subList(0, OBJECT.ordinal());

    private final String keyword;

    IndexSpace(String keyword) {
        this.keyword = keyword;
    }

    /** The spaces of the indices in an immediate of this kind, in their order. An access keeps its memory apart. */
    public static List<IndexSpace> of(Immediate immediate) {
        return switch (immediate) {
            case TYPE, TYPE_AND_COUNT, TYPE_AND_FIELD -> List.of(TYPE);
            case TAG -> List.of(TAG);
            case TWO_TYPES -> List.of(TYPE, TYPE);
            case TYPE_AND_DATA -> List.of(TYPE, DATA);
            case TYPE_AND_ELEMENT -> List.of(TYPE, ELEMENT);
            case FUNCTION -> List.of(FUNCTION);
            case MEMORY -> List.of(MEMORY);
            case GLOBAL -> List.of(GLOBAL);
            case TABLE -> List.of(TABLE);
            case ELEMENT -> List.of(ELEMENT);
            case DATA -> List.of(DATA);
            case TYPE_AND_TABLE -> List.of(TYPE, TABLE);
            case ELEMENT_AND_TABLE -> List.of(ELEMENT, TABLE);
            case DATA_AND_MEMORY -> List.of(DATA, MEMORY);
            case TWO_TABLES -> List.of(TABLE, TABLE);
            case TWO_MEMORIES -> List.of(MEMORY, MEMORY);
            default -> List.of();
        };
    }

    public static IndexSpace of(Kind kind) {
        return switch (kind) {
            case FUNCTION -> FUNCTION;
            case TABLE -> TABLE;
            case MEMORY -> MEMORY;
            case GLOBAL -> GLOBAL;
            case TAG -> TAG;
        };
    }

    /** The space of a relocation's target. */
    public static IndexSpace of(RelocationType type) {
        return switch (type.value()) {
            case FUNCTION_INDEX, FUNCTION_ADDRESS, CODE_OFFSET -> FUNCTION;
            case TYPE_INDEX -> TYPE;
            case GLOBAL_INDEX -> GLOBAL;
            case TAG_INDEX -> TAG;
            case TABLE_INDEX -> TABLE;
            case ELEMENT_SEGMENT -> ELEMENT;
            case DATA_SEGMENT -> DATA;
            case DATA_ADDRESS -> SYMBOL;
            case SECTION_OFFSET -> throw new IllegalArgumentException("a program has no offsets into sections");
        };
    }

    /** The word for one of its members, in the text form and in messages. */
    public String keyword() {
        return keyword;
    }

    /** Only a {@link Program} has data symbols and objects. */
    public int size(Declarations declarations) {
        return switch (this) {
            case TYPE -> declarations.types().size();
            case FUNCTION -> declarations.count(Kind.FUNCTION);
            case MEMORY -> declarations.count(Kind.MEMORY);
            case GLOBAL -> declarations.count(Kind.GLOBAL);
            case TABLE -> declarations.count(Kind.TABLE);
            case SYMBOL ->
                declarations instanceof Program program ? program.dataSymbols().size() : 0;
            case ELEMENT -> declarations.elementSegmentCount();
            case DATA -> declarations.dataSegmentCount();
            case TAG -> declarations.count(Kind.TAG);
            case OBJECT ->
                declarations instanceof Program program ? program.dataObjects().size() : 0;
        };
    }

    public @Nullable String nameOf(Program program, int index) {
        return switch (this) {
            case FUNCTION -> program.functions().get(index).name();
            case MEMORY -> program.memories().get(index).name();
            case GLOBAL -> program.globals().get(index).name();
            case TABLE -> program.tables().get(index).name();
            case SYMBOL -> program.dataSymbols().get(index).name();
            case TAG -> program.tags().get(index).name();
            case OBJECT -> program.dataObjects().get(index).name();
            case TYPE, ELEMENT, DATA -> null;
        };
    }
}
