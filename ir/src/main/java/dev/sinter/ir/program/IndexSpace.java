package dev.sinter.ir.program;

import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ExternalType.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lists of a program that an instruction can name by index. Each may refer to those before it. */
public enum IndexSpace {
    TYPE("type"),
    FUNCTION("func"),
    MEMORY("memory"),
    GLOBAL("global"),
    TABLE("table"),
    SYMBOL("symbol"),
    ELEMENT("elem"),
    DATA("data");

    private final String keyword;

    IndexSpace(String keyword) {
        this.keyword = keyword;
    }

    /** The spaces of the indices in an immediate of this kind, in their order. An access keeps its memory apart. */
    public static List<IndexSpace> of(Immediate immediate) {
        return switch (immediate) {
            case TYPE, TYPE_AND_COUNT -> List.of(TYPE);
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

    /** The word for one of its members, in the text form and in messages. */
    public String keyword() {
        return keyword;
    }

    /** Only a {@link Program} has data symbols. */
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
        };
    }

    public @Nullable String nameOf(Program program, int index) {
        return switch (this) {
            case FUNCTION -> program.functions().get(index).name();
            case MEMORY -> program.memories().get(index).name();
            case GLOBAL -> program.globals().get(index).name();
            case TABLE -> program.tables().get(index).name();
            case SYMBOL -> program.dataSymbols().get(index).name();
            case TYPE, ELEMENT, DATA -> null;
        };
    }
}
