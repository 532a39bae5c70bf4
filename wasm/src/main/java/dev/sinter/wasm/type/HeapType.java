package dev.sinter.wasm.type;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputLimits;
import java.util.List;

/** Heap types as ints, as the binary format has them: a type index, or one of these negative codes. */
public final class HeapType {
    public static final int NO_EXCEPTION = -0x0c;
    public static final int NO_FUNCTION = -0x0d;
    public static final int NO_EXTERN = -0x0e;
    public static final int NONE = -0x0f;
    public static final int FUNCTION = -0x10;
    public static final int EXTERN = -0x11;
    public static final int ANY = -0x12;
    public static final int EQ = -0x13;
    public static final int I31 = -0x14;
    public static final int STRUCT = -0x15;
    public static final int ARRAY = -0x16;
    public static final int EXCEPTION = -0x17;

    private static final List<String> NAMES = List.of(
            "noexn", "nofunc", "noextern", "none", "func", "extern", "any", "eq", "i31", "struct", "array", "exn");

    private HeapType() {}

    public static boolean isAbstract(int heapType) {
        return heapType >= EXCEPTION && heapType <= NO_EXCEPTION;
    }

    public static boolean isBottom(int heapType) {
        return heapType >= NONE && heapType <= NO_EXCEPTION;
    }

    /** The abstract type just above a defined one; an abstract one itself. */
    public static int abstractOf(int heapType, List<DefinedType> types) {
        if (heapType < 0) {
            return heapType;
        }
        CompositeType composite = types.get(heapType).composite();
        return composite instanceof FunctionType
                ? FUNCTION
                : composite instanceof CompositeType.Struct ? STRUCT : ARRAY;
    }

    /** The greatest heap type above this one. */
    public static int top(int heapType, List<DefinedType> types) {
        return switch (abstractOf(heapType, types)) {
            case FUNCTION, NO_FUNCTION -> FUNCTION;
            case EXTERN, NO_EXTERN -> EXTERN;
            case EXCEPTION, NO_EXCEPTION -> EXCEPTION;
            default -> ANY;
        };
    }

    public static int read(ByteReader in) {
        int start = in.position();
        long code = in.s33();
        if (code >= InputLimits.TYPES) {
            throw in.source().error(start, "unknown type " + code);
        }
        if (code < 0 && (in.position() != start + 1 || !isAbstract((int) code))) {
            throw in.source().error(start, "malformed heap type");
        }
        return (int) code;
    }

    public static String text(int heapType) {
        return isAbstract(heapType) ? NAMES.get(NO_EXCEPTION - heapType) : Integer.toString(heapType);
    }
}
