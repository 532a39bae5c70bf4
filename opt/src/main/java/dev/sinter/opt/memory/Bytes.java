package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.Objects;

/** Builds the pure operations that do to a scalar value what a trip through memory does to its bytes. */
final class Bytes {
    /** Makes an operation whose operands, of which {@link Body#NONE} marks the absent ones, it made earlier. */
    interface Builder {
        int make(Opcode opcode, int type, int a, int b, long immediate);
    }

    private final Builder builder;

    Bytes(Builder builder) {
        this.builder = builder;
    }

    /** The type that a plain load gives or a plain store takes. */
    static int typeOf(Opcode access) {
        FunctionType signature = Objects.requireNonNull(access.signature());
        return access.has(Traits.WRITES) ? signature.parameters()[1] : signature.results()[0];
    }

    static int sizeOf(int type) {
        return switch (type) {
            case ValueType.I32, ValueType.F32 -> Integer.BYTES;
            case ValueType.I64, ValueType.F64 -> Long.BYTES;
            default -> 2 * Long.BYTES;
        };
    }

    static int integerOfSize(int size) {
        return size <= Integer.BYTES ? ValueType.I32 : ValueType.I64;
    }

    /** Whether a plain access moves the low bytes of its value as they are; most vector accesses do not. */
    static boolean isDirect(Opcode access) {
        return typeOf(access) != ValueType.V128 || access == Opcode.V128_LOAD || access == Opcode.V128_STORE;
    }

    /** What a direct load gives if memory holds the value from {@code skipped} bytes before the load's address. */
    int load(Opcode load, int value, int type, int skipped) {
        return finish(load, extract(value, type, skipped, typeOf(load)));
    }

    /** Extends the bytes that a narrow load takes over the rest of a value of its type. */
    int finish(Opcode load, int value) {
        int type = typeOf(load);
        boolean isSigned = switch (load) {
            case I32_LOAD8_S, I32_LOAD16_S, I64_LOAD8_S, I64_LOAD16_S, I64_LOAD32_S -> true;
            default -> false;
        };
        if (!isSigned) {
            return keepLow(value, type, load.width());
        }
        int spare = sizeOf(type) - load.width();
        int raised = shift(Opcode.I32_SHL, Opcode.I64_SHL, value, type, spare);
        return shift(Opcode.I32_SHR_S, Opcode.I64_SHR_S, raised, type, spare);
    }

    /** A value of the wanted type whose low bytes are the given one's, less the lowest {@code skipped}. */
    int extract(int value, int type, int skipped, int wanted) {
        if (type == wanted && skipped == 0) {
            return value;
        }
        int from = integerOfSize(sizeOf(type));
        int to = integerOfSize(sizeOf(wanted));
        int bits = shift(Opcode.I32_SHR_U, Opcode.I64_SHR_U, convert(value, type, from), from, skipped);
        return convert(convert(bits, from, to), to, wanted);
    }

    /** An integer that is {@code low} with the lowest {@code size} bytes of {@code high} put in above its own. */
    int join(int low, int lowSize, int high, int size, int type) {
        int raised = shift(Opcode.I32_SHL, Opcode.I64_SHL, keepLow(high, type, size), type, lowSize);
        return builder.make(type == ValueType.I32 ? Opcode.I32_OR : Opcode.I64_OR, type, low, raised, 0);
    }

    int keepLow(int value, int type, int size) {
        if (size == sizeOf(type)) {
            return value;
        }
        int mask = constant(type, (1L << (size * Byte.SIZE)) - 1);
        return builder.make(type == ValueType.I32 ? Opcode.I32_AND : Opcode.I64_AND, type, value, mask, 0);
    }

    int constant(int type, long bits) {
        return builder.make(Constants.opcode(type), type, Body.NONE, Body.NONE, bits);
    }

    private int shift(Opcode narrow, Opcode wide, int value, int type, int bytes) {
        return bytes == 0
                ? value
                : builder.make(type == ValueType.I32 ? narrow : wide, type, value, constant(type, bytes * 8L), 0);
    }

    /** One step between the two integers, or between an integer and the float of its size. */
    private int convert(int value, int from, int to) {
        if (from == to) {
            return value;
        }
        Opcode opcode = switch (to) {
            case ValueType.I32 -> from == ValueType.F32 ? Opcode.I32_REINTERPRET_F32 : Opcode.I32_WRAP_I64;
            case ValueType.I64 -> from == ValueType.F64 ? Opcode.I64_REINTERPRET_F64 : Opcode.I64_EXTEND_I32_U;
            case ValueType.F32 -> Opcode.F32_REINTERPRET_I32;
            default -> Opcode.F64_REINTERPRET_I64;
        };
        return builder.make(opcode, to, value, Body.NONE, 0);
    }
}
