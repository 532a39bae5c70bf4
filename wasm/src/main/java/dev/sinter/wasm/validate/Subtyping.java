package dev.sinter.wasm.validate;

import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Decides whether one type may stand for another.
 *
 * <p>Two type indices mean the same type if they have the same position in recursion groups of the same shape. Shapes
 * are compared on demand, group by group, so code that never compares two different indices pays nothing.
 */
public final class Subtyping {
    /** The type of an operand in unreachable code, which matches every type. */
    static final int BOTTOM = 0;

    /** The heap type of such an operand once it is known to be a reference. */
    static final int BOTTOM_HEAP = -1;

    private static final int INSIDE_GROUP = -1;
    private static final int OUTSIDE_GROUP = -2;

    private final List<DefinedType> types;

    /** For each type in the groups compared so far, the first index that means the same. */
    private final IntArrayList canonical = new IntArrayList();

    private final Map<IntArrayList, Integer> groupsByShape = new HashMap<>();

    public Subtyping(List<DefinedType> types) {
        this.types = types;
    }

    /** One that has compared all groups already, and so may serve several threads. */
    public static Subtyping settled(List<DefinedType> types) {
        Subtyping subtyping = new Subtyping(types);
        if (!types.isEmpty()) {
            subtyping.canonicalIndex(types.size() - 1);
        }
        return subtyping;
    }

    static String text(int type) {
        if (type == BOTTOM) {
            return "a value";
        }
        boolean isVague = ValueType.isReference(type) && ValueType.heapType(type) == BOTTOM_HEAP;
        return isVague ? "a reference" : ValueType.text(type);
    }

    CompositeType composite(int index) {
        Violation.requireIndex("type", index, types.size());
        return types.get(index).composite();
    }

    /** Whether a value or field of type {@code found} may be used as one of type {@code expected}. */
    public boolean matches(int found, int expected) {
        if (found == expected || found == BOTTOM) {
            return true;
        }
        return ValueType.isReference(found)
                && ValueType.isReference(expected)
                && (ValueType.isNullable(expected) || !ValueType.isNullable(found))
                && heapMatches(ValueType.heapType(found), ValueType.heapType(expected));
    }

    public boolean allMatch(int[] found, int[] expected) {
        if (found.length != expected.length) {
            return false;
        }
        for (int i = 0; i < found.length; i++) {
            if (!matches(found[i], expected[i])) {
                return false;
            }
        }
        return true;
    }

    void require(int found, int expected) {
        if (!matches(found, expected)) {
            throw Violation.mismatch(text(expected), text(found));
        }
    }

    void requireAll(int[] found, int[] expected) {
        if (!allMatch(found, expected)) {
            throw Violation.mismatch(listText(expected), listText(found));
        }
    }

    private static String listText(int[] list) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int type : list) {
            text.add(text(type));
        }
        return text.toString();
    }

    /** The greatest heap type above this one. */
    int top(int heapType) {
        return HeapType.top(abstractOf(heapType), types);
    }

    /** The least type that two references of one hierarchy both match. */
    public int join(int one, int other) {
        int first = ValueType.heapType(one);
        int second = ValueType.heapType(other);
        int common = HeapType.isBottom(first) ? second : first;
        while (!heapMatches(second, common)) {
            common = above(common);
        }
        return ValueType.reference(common, ValueType.isNullable(one) || ValueType.isNullable(other));
    }

    private int above(int heapType) {
        if (heapType < 0) {
            return heapType == HeapType.EQ ? HeapType.ANY : HeapType.EQ;
        }
        int supertype = types.get(heapType).supertype();
        return supertype == DefinedType.NO_SUPERTYPE ? abstractOf(heapType) : supertype;
    }

    private int abstractOf(int heapType) {
        if (heapType >= 0) {
            Violation.requireIndex("type", heapType, types.size());
        }
        return HeapType.abstractOf(heapType, types);
    }

    public boolean heapMatches(int found, int expected) {
        if (found == expected || found == BOTTOM_HEAP) {
            return true;
        }
        if (found >= 0 && expected >= 0) {
            return inherits(found, expected);
        }
        int kind = abstractOf(found);
        return switch (kind) {
            case HeapType.NONE, HeapType.NO_FUNCTION, HeapType.NO_EXTERN, HeapType.NO_EXCEPTION ->
                top(kind) == top(expected);
            case HeapType.I31, HeapType.STRUCT, HeapType.ARRAY, HeapType.EQ ->
                expected == kind || expected == HeapType.EQ || expected == HeapType.ANY;
            default -> expected == kind;
        };
    }

    private boolean inherits(int found, int expected) {
        int goal = canonicalIndex(expected);
        for (int index = found;
                index != DefinedType.NO_SUPERTYPE;
                index = types.get(index).supertype()) {
            if (canonicalIndex(index) == goal) {
                return true;
            }
        }
        return false;
    }

    /** The first index that means the same type. */
    public int canonicalIndex(int index) {
        Violation.requireIndex("type", index, types.size());
        while (canonical.size() <= index) {
            int start = canonical.size();
            int size = types.get(start).groupSize();
            IntArrayList shape = new IntArrayList();
            for (DefinedType member : types.subList(start, start + size)) {
                describe(member, shape);
            }
            Integer earlier = groupsByShape.putIfAbsent(shape, start);
            for (int i = 0; i < size; i++) {
                canonical.add((earlier == null ? start : earlier) + i);
            }
        }
        return canonical.getInt(index);
    }

    /** Appends numbers that are equal for two types exactly if the types have the same shape. */
    private void describe(DefinedType type, IntArrayList shape) {
        boolean isRoot = type.supertype() == DefinedType.NO_SUPERTYPE;
        shape.add(type.isFinal() ? 1 : 0);
        describeValue(isRoot ? ValueType.VOID : ValueType.reference(type.supertype(), false), shape);
        if (type.composite() instanceof FunctionType function) {
            shape.add(HeapType.FUNCTION);
            describeValues(function.parameters(), shape);
            describeValues(function.results(), shape);
        } else if (type.composite() instanceof CompositeType.Struct struct) {
            shape.add(HeapType.STRUCT);
            shape.add(struct.fields().size());
            for (CompositeType.Field field : struct.fields()) {
                describeField(field, shape);
            }
        } else if (type.composite() instanceof CompositeType.Array array) {
            shape.add(HeapType.ARRAY);
            describeField(array.element(), shape);
        }
    }

    private void describeField(CompositeType.Field field, IntArrayList shape) {
        shape.add(field.mutable() ? 1 : 0);
        describeValue(field.type(), shape);
    }

    private void describeValues(int[] values, IntArrayList shape) {
        shape.add(values.length);
        for (int type : values) {
            describeValue(type, shape);
        }
    }

    private void describeValue(int type, IntArrayList shape) {
        int index = ValueType.heapType(type);
        if (!ValueType.isReference(type) || index < 0) {
            shape.add(type);
            return;
        }
        int groupStart = canonical.size();
        shape.add(index < groupStart ? OUTSIDE_GROUP : INSIDE_GROUP);
        shape.add(index < groupStart ? canonical.getInt(index) : index - groupStart);
        shape.add(ValueType.isNullable(type) ? 1 : 0);
    }
}
