package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Initial references, of the {@link ValueType} {@code type}, for a table. */
public record ElementSegment(SegmentMode mode, int type, Items items) {
    public sealed interface Items {}

    /** Function indices. The segment's type is then {@code (ref func)}. */
    public record Functions(int[] indices) implements Items {}

    public record Expressions(List<Code> expressions) implements Items {}

    /** A segment of these functions. */
    public static ElementSegment of(SegmentMode mode, int[] functions) {
        return new ElementSegment(mode, ValueType.reference(HeapType.FUNCTION, false), new Functions(functions));
    }

    public int length() {
        return items instanceof Functions functions
                ? functions.indices().length
                : ((Expressions) items).expressions().size();
    }

    /** This segment with another form of its offset and of each expression. */
    public ElementSegment mapCode(UnaryOperator<Code> mapping) {
        if (!(items instanceof Expressions old)) {
            return new ElementSegment(mode.mapCode(mapping), type, items);
        }
        List<Code> mapped = new ArrayList<>(old.expressions().size());
        for (Code expression : old.expressions()) {
            mapped.add(mapping.apply(expression));
        }
        return new ElementSegment(mode.mapCode(mapping), type, new Expressions(mapped));
    }
}
