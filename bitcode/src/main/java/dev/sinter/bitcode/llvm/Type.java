package dev.sinter.bitcode.llvm;

import dev.sinter.bitcode.stream.Refusal;
import java.util.Locale;

/**
 * One of LLVM's types, with its layout in memory. A pointer is the integer of its width, since WebAssembly knows no
 * difference.
 */
public final class Type {
    public enum Kind {
        VOID,
        INTEGER,
        FLOAT,
        VECTOR,
        ARRAY,
        STRUCT,
        FUNCTION,
        /** What has only a name here: labels, metadata, opaque structures, and the types of other targets. */
        OTHER
    }

    /** Sizes stop growing here, far above any memory, so that sums of them cannot overflow. */
    private static final long MAX_SIZE = 1L << 48;

    /** Work on a type recurses on its members. */
    private static final int MAX_DEPTH = 500;

    private static final Type[] NO_MEMBERS = {};
    private static final long[] NO_OFFSETS = {};

    public static final Type VOID = new Type(Kind.VOID, 0, NO_MEMBERS, 0, 1);
    public static final Type LABEL = other("label");
    public static final Type METADATA = other("metadata");
    public static final Type TOKEN = other("token");
    public static final Type BOOLEAN = integer(1);
    public static final Type I8 = integer(8);
    public static final Type I32 = integer(32);
    public static final Type I64 = integer(64);
    public static final Type HALF = floating(16, 2);
    public static final Type FLOAT = floating(32, 4);
    public static final Type DOUBLE = floating(64, 8);

    private final Kind kind;

    /** The bits of a scalar, or the elements of a vector or array. For a function, 1 if it is variadic. */
    private final long length;

    /** An element, the fields, or a result and then the parameters. */
    private final Type[] members;

    private final long size;
    private final int alignment;
    private final int depth;
    private final boolean holdsArray;
    private long[] offsets = NO_OFFSETS;

    /** What tells apart two types of the same kind, length and members. */
    private String name = "";

    private Type(Kind kind, long length, Type[] members, long unpaddedSize, int alignment) {
        this.kind = kind;
        this.length = length;
        this.members = members;
        this.size = Math.min(roundUp(unpaddedSize, alignment), MAX_SIZE);
        this.alignment = alignment;
        int deepest = 0;
        boolean anyArray = kind == Kind.ARRAY;
        for (Type member : members) {
            deepest = Math.max(deepest, member.depth);
            anyArray |= member.holdsArray;
        }
        this.holdsArray = anyArray;
        this.depth = deepest + 1;
        if (depth > MAX_DEPTH) {
            throw Refusal.unsupported("a type that is nested more than " + MAX_DEPTH + " deep");
        }
    }

    /** An integer for computing with; where those of over 64 bits go in memory depends on the file. */
    public static Type integer(int bits) {
        return integer(bits, Long.BYTES);
    }

    public static Type integer(int bits, int largestAlignment) {
        int bytes = Math.ceilDiv(bits, Byte.SIZE);
        return new Type(Kind.INTEGER, bits, NO_MEMBERS, bytes, Math.min(powerOfTwoFrom(bytes), largestAlignment));
    }

    public static Type floating(int bits, int alignment) {
        return new Type(Kind.FLOAT, bits, NO_MEMBERS, bits / Byte.SIZE, alignment);
    }

    public static Type vector(int lanes, Type element) {
        int bytes = Math.ceilDiv(lanes * element.bits(), Byte.SIZE);
        return new Type(Kind.VECTOR, lanes, new Type[] {element}, bytes, powerOfTwoFrom(bytes));
    }

    public static Type array(long count, Type element) {
        boolean overflows = count < 0 || (element.size != 0 && count > MAX_SIZE / element.size);
        return new Type(
                Kind.ARRAY,
                count,
                new Type[] {element},
                overflows ? MAX_SIZE : count * element.size,
                element.alignment);
    }

    public static Type struct(boolean isPacked, Type... fields) {
        long[] offsets = new long[fields.length];
        long end = 0;
        int alignment = 1;
        for (int i = 0; i < fields.length; i++) {
            int own = isPacked ? 1 : fields[i].alignment;
            offsets[i] = roundUp(end, own);
            end = Math.min(offsets[i] + fields[i].size, MAX_SIZE);
            alignment = Math.max(alignment, own);
        }
        Type struct = new Type(Kind.STRUCT, fields.length, fields, end, alignment);
        struct.offsets = offsets;
        struct.name = isPacked ? "packed" : "";
        return struct;
    }

    public static Type function(boolean isVariadic, Type... resultAndParameters) {
        return new Type(Kind.FUNCTION, isVariadic ? 1 : 0, resultAndParameters, 0, 1);
    }

    public static Type other(String name) {
        Type type = new Type(Kind.OTHER, 0, NO_MEMBERS, 0, 1);
        type.name = name;
        return type;
    }

    public static long roundUp(long size, long alignment) {
        return (size + alignment - 1) & -alignment;
    }

    private static int powerOfTwoFrom(int number) {
        return Integer.highestOneBit(2 * number - 1);
    }

    public Kind kind() {
        return kind;
    }

    public boolean isInteger() {
        return kind == Kind.INTEGER;
    }

    public boolean isFloat() {
        return kind == Kind.FLOAT;
    }

    public boolean isVector() {
        return kind == Kind.VECTOR;
    }

    public boolean isAggregate() {
        return kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    /** Whether it is an integer or a float, or a vector of them. */
    public boolean isNumeric() {
        return scalar().isInteger() || scalar().isFloat();
    }

    /** A vector's element; any other type itself. */
    public Type scalar() {
        return isVector() ? members[0] : this;
    }

    /** A vector with as many lanes as this has, or if this is no vector the scalar itself. */
    public Type withScalar(Type scalar) {
        return isVector() ? vector(lanes(), scalar) : scalar;
    }

    /** The bits in a numeric type. */
    public int bits() {
        return (int) (isVector() ? length * members[0].length : length);
    }

    /** The lanes of a vector, and otherwise 0. */
    public int lanes() {
        return isVector() ? (int) length : 0;
    }

    /** How many elements or fields there are. */
    public long count() {
        return length;
    }

    public Type member(long index) {
        return members[kind == Kind.STRUCT ? (int) index : 0];
    }

    public long offset(long index) {
        return kind == Kind.STRUCT ? offsets[(int) index] : index * members[0].size;
    }

    /** The distance between neighbours in an array. */
    public long size() {
        return size;
    }

    /** Whether it is a vector whose lanes lie closer in memory than an array's elements would. */
    public boolean isSqueezed() {
        return isVector() && scalar().bits() != scalar().size * Byte.SIZE;
    }

    public boolean holdsArray() {
        return holdsArray;
    }

    /** The bytes that a store of a numeric type writes. */
    public int storedBytes() {
        return Math.ceilDiv(bits(), Byte.SIZE);
    }

    public int alignment() {
        return alignment;
    }

    public int logAlignment() {
        return Integer.numberOfTrailingZeros(alignment);
    }

    public Type result() {
        return members[0];
    }

    public int parameterCount() {
        return members.length - 1;
    }

    public Type parameter(int index) {
        return members[index + 1];
    }

    public boolean isVariadic() {
        return length != 0;
    }

    /** A file lists each of its aggregates once, so those within others are compared by identity. */
    @SuppressWarnings("ReferenceEquality")
    public boolean matches(Type other) {
        if (this == other) {
            return true;
        }
        if (kind != other.kind || length != other.length || members.length != other.members.length) {
            return false;
        }
        for (int i = 0; i < members.length; i++) {
            if (members[i] != other.members[i] && !(members[i].isNumeric() && members[i].matches(other.members[i]))) {
                return false;
            }
        }
        return name.equals(other.name);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case INTEGER -> "i" + length;
            case FLOAT -> "f" + length;
            case VECTOR -> "<" + length + " x " + members[0] + ">";
            case OTHER -> name;
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
