package dev.sinter.wasm.type;

/**
 * An entry of the type section.
 *
 * @param supertype the index of the declared supertype, or {@link #NO_SUPERTYPE}
 * @param groupStart the index of the first type in this one's recursion group
 * @param groupSize how many types that group has
 */
public record DefinedType(CompositeType composite, boolean isFinal, int supertype, int groupStart, int groupSize) {
    public static final int NO_SUPERTYPE = -1;

    /** Whether nothing but its structure tells it from other types. */
    public boolean isPlain() {
        return isFinal && supertype == NO_SUPERTYPE && groupSize == 1;
    }

    /** A function type as Wasm 1.0 knows it, at this index. */
    public static DefinedType plain(FunctionType type, int index) {
        return new DefinedType(type, true, NO_SUPERTYPE, index, 1);
    }
}
