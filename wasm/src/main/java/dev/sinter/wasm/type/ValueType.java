package dev.sinter.wasm.type;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import java.util.function.IntUnaryOperator;

/**
 * Value types as ints, so that they fit in flat arrays. A number or vector type is its byte in the binary format; a
 * reference type is its {@link HeapType} above two flag bits.
 */
public final class ValueType {
    public static final int I32 = 0x7f;
    public static final int I64 = 0x7e;
    public static final int F32 = 0x7d;
    public static final int F64 = 0x7c;
    public static final int V128 = 0x7b;

    /** Packed types, which only fields have. */
    public static final int I8 = 0x78;

    public static final int I16 = 0x77;

    /** The type of a block or an instruction with no result. */
    public static final int VOID = 0x40;

    /** The type of an SSA instruction with several results. */
    public static final int TUPLE = 0x41;

    /** In an opcode's signature: i32 or i64, as the memory has it. */
    public static final int ADDRESS = 0x42;

    private static final int NULLABLE = 0x80;
    private static final int REFERENCE = 0x100;
    private static final int HEAP_SHIFT = 9;

    public static final int FUNCREF = HeapType.FUNCTION << HEAP_SHIFT | REFERENCE | NULLABLE;
    public static final int EXTERNREF = HeapType.EXTERN << HEAP_SHIFT | REFERENCE | NULLABLE;

    public static final int EXNREF = HeapType.EXCEPTION << HEAP_SHIFT | REFERENCE | NULLABLE;

    private static final int NULLABLE_PREFIX = 0x63;
    private static final int NON_NULL_PREFIX = 0x64;

    private ValueType() {}

    public static int reference(int heapType, boolean nullable) {
        return heapType << HEAP_SHIFT | REFERENCE | (nullable ? NULLABLE : 0);
    }

    public static boolean isReference(int type) {
        return (type & REFERENCE) != 0;
    }

    public static boolean isNullable(int type) {
        return (type & NULLABLE) != 0;
    }

    /** Whether the type has a value that a local or a field can start with. */
    public static boolean hasDefault(int type) {
        return !isReference(type) || isNullable(type);
    }

    public static int nullable(int referenceType) {
        return referenceType | NULLABLE;
    }

    public static int nonNull(int referenceType) {
        return referenceType & ~NULLABLE;
    }

    /** The type with any index in it mapped. */
    public static int renumbered(int type, IntUnaryOperator mapping) {
        return isReference(type) && heapType(type) >= 0
                ? reference(mapping.applyAsInt(heapType(type)), isNullable(type))
                : type;
    }

    public static int heapType(int referenceType) {
        return referenceType >> HEAP_SHIFT;
    }

    public static int read(ByteReader in) {
        int code = in.u8();
        if (code >= V128 && code <= I32) {
            return code;
        }
        if (code == NULLABLE_PREFIX || code == NON_NULL_PREFIX) {
            return reference(HeapType.read(in), code == NULLABLE_PREFIX);
        }
        if (HeapType.isAbstract(code - 0x80)) {
            return reference(code - 0x80, true);
        }
        throw in.source().error(in.position() - 1, "malformed value type 0x" + Integer.toHexString(code));
    }

    public static void write(ByteWriter out, int type) {
        if (!isReference(type)) {
            out.u8(type);
            return;
        }
        if (!isNullable(type) || !HeapType.isAbstract(heapType(type))) {
            out.u8(isNullable(type) ? NULLABLE_PREFIX : NON_NULL_PREFIX);
        }
        out.signed(heapType(type));
    }

    public static String text(int type) {
        return switch (type) {
            case I32 -> "i32";
            case I64 -> "i64";
            case F32 -> "f32";
            case F64 -> "f64";
            case V128 -> "v128";
            case I8 -> "i8";
            case I16 -> "i16";
            case VOID -> "void";
            case TUPLE -> "tuple";
            case ADDRESS -> "address";
            case FUNCREF -> "funcref";
            case EXTERNREF -> "externref";
            case EXNREF -> "exnref";
            default -> (isNullable(type) ? "(ref null " : "(ref ") + HeapType.text(heapType(type)) + ")";
        };
    }
}
