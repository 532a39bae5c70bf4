package dev.sinter.wasm.type;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * An entry of the type section.
 *
 * @param supertype the index of the declared supertype, or {@link #NO_SUPERTYPE}
 * @param groupStart the index of the first type in this one's recursion group
 * @param groupSize how many types that group has
 */
public record DefinedType(CompositeType composite, boolean isFinal, int supertype, int groupStart, int groupSize) {
    public static final int NO_SUPERTYPE = -1;

    /** Whether it is written as in Wasm 1.0. Two such types that look alike still differ if one names itself. */
    public boolean isPlain() {
        return isFinal && supertype == NO_SUPERTYPE && groupSize == 1;
    }

    /** The type with each index in it mapped. */
    public DefinedType renumbered(IntUnaryOperator mapping) {
        IntUnaryOperator values = type -> ValueType.renumbered(type, mapping);
        UnaryOperator<CompositeType.Field> fields =
                field -> new CompositeType.Field(values.applyAsInt(field.type()), field.mutable());
        CompositeType mapped = switch (composite) {
            case FunctionType function ->
                new FunctionType(
                        Arrays.stream(function.parameters()).map(values).toArray(),
                        Arrays.stream(function.results()).map(values).toArray());
            case CompositeType.Struct struct ->
                new CompositeType.Struct(struct.fields().stream().map(fields).toList());
            case CompositeType.Array array -> new CompositeType.Array(fields.apply(array.element()));
        };
        return new DefinedType(
                mapped,
                isFinal,
                supertype == NO_SUPERTYPE ? supertype : mapping.applyAsInt(supertype),
                mapping.applyAsInt(groupStart),
                groupSize);
    }

    /** A function type as Wasm 1.0 knows it, at this index. */
    public static DefinedType plain(FunctionType type, int index) {
        return new DefinedType(type, true, NO_SUPERTYPE, index, 1);
    }
}
