package dev.sinter.ir.eval;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The operations on vectors, lane by lane. Integer lanes are extended to 64 bits and given to the i64 operations, and
 * storing the result in a lane wraps it. An instance holds the operands of one operation.
 */
final class Lanes {
    /** For a vector operation such as {@code i16x8.add} or {@code f32x4.lt}: {@code i64.add} or {@code f32.lt}. */
    private static final Map<Opcode, Opcode> COUNTERPARTS = counterparts();

    private final Vector a;
    private final Vector b;

    /** The bits in a lane of the shape that begins the operation's name. */
    private final int width;

    private final int count;

    /** Whether lanes are read with their sign, which they are unless the operation's name ends in {@code _u}. */
    private final boolean signed;

    private Lanes(Opcode opcode, Vector a, Vector b) {
        this.a = a;
        this.b = b;
        this.width = width(opcode);
        this.count = Vector.BITS / width;
        this.signed = !opcode.text().endsWith("_u");
    }

    /** The result of an operation with one or two operands, and perhaps a lane as its immediate. */
    static Vector evaluate(Opcode opcode, Vector a, Vector b, int lane) {
        return new Lanes(opcode, a, b).move(opcode, lane);
    }

    static Vector bitselect(Vector a, Vector b, Vector mask) {
        return new Vector(
                (a.low() & mask.low()) | (b.low() & ~mask.low()), (a.high() & mask.high()) | (b.high() & ~mask.high()));
    }

    static Vector shuffle(Vector a, Vector b, Vector indices) {
        Lanes bytes = new Lanes(Opcode.I8X16_SHUFFLE, a, b);
        return bytes.each(i -> bytes.ofEither(Byte.SIZE, (int) indices.lane(Byte.SIZE, i)));
    }

    static int width(Opcode opcode) {
        return switch (opcode.text().substring(1, 3)) {
            case "8x" -> Byte.SIZE;
            case "16" -> Short.SIZE;
            case "32" -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    static @Nullable Opcode scalarCounterpart(Opcode opcode) {
        return COUNTERPARTS.get(opcode);
    }

    private static Map<Opcode, Opcode> counterparts() {
        Map<Opcode, Opcode> counterparts = new EnumMap<>(Opcode.class);
        for (Opcode opcode : Opcode.values()) {
            if (opcode.feature() == Feature.SIMD && Evaluator.defines(opcode) && !opcode.has(Traits.CONSTANT)) {
                String text = opcode.text();
                String type = text.startsWith("f") ? text.substring(0, 3) : "i64";
                Opcode scalar = Opcode.named(type + text.substring(text.indexOf('.')));
                if (scalar != null) {
                    counterparts.put(opcode, scalar);
                }
            }
        }
        return counterparts;
    }

    /** Operations that move lanes about, or gather them into a scalar. */
    private Vector move(Opcode opcode, int lane) {
        if (opcode.immediate() == Immediate.LANE) {
            return opcode.text().endsWith("replace_lane") ? a.withLane(width, lane, b.low()) : Vector.scalar(x(lane));
        }
        return switch (opcode) {
            case I8X16_SPLAT, I16X8_SPLAT, I32X4_SPLAT, I64X2_SPLAT, F32X4_SPLAT, F64X2_SPLAT -> each(_ -> a.low());
            case I8X16_SWIZZLE -> each(i -> y(i) >= 0 && y(i) < count ? x((int) y(i)) : 0);
            case V128_ANY_TRUE -> Vector.scalar(gather(i -> x(i) != 0) != 0 ? 1 : 0);
            case I8X16_ALL_TRUE, I16X8_ALL_TRUE, I32X4_ALL_TRUE, I64X2_ALL_TRUE ->
                Vector.scalar(gather(i -> x(i) == 0) == 0 ? 1 : 0);
            case I8X16_BITMASK, I16X8_BITMASK, I32X4_BITMASK, I64X2_BITMASK -> Vector.scalar(gather(i -> x(i) < 0));
            default -> convert(opcode);
        };
    }

    /** Operations whose operands have another shape than their result. */
    private Vector convert(Opcode opcode) {
        int first = opcode.text().contains("_high_") ? count : 0;
        return switch (opcode) {
            case I8X16_NARROW_I16X8_S, I8X16_NARROW_I16X8_U, I16X8_NARROW_I32X4_S, I16X8_NARROW_I32X4_U ->
                each(i -> saturate(ofEither(2 * width, i)));
            case I16X8_EXTEND_LOW_I8X16_S,
                    I16X8_EXTEND_HIGH_I8X16_S,
                    I16X8_EXTEND_LOW_I8X16_U,
                    I16X8_EXTEND_HIGH_I8X16_U,
                    I32X4_EXTEND_LOW_I16X8_S,
                    I32X4_EXTEND_HIGH_I16X8_S,
                    I32X4_EXTEND_LOW_I16X8_U,
                    I32X4_EXTEND_HIGH_I16X8_U,
                    I64X2_EXTEND_LOW_I32X4_S,
                    I64X2_EXTEND_HIGH_I32X4_S,
                    I64X2_EXTEND_LOW_I32X4_U,
                    I64X2_EXTEND_HIGH_I32X4_U -> each(i -> narrowLane(a, first + i));
            case I16X8_EXTMUL_LOW_I8X16_S,
                    I16X8_EXTMUL_HIGH_I8X16_S,
                    I16X8_EXTMUL_LOW_I8X16_U,
                    I16X8_EXTMUL_HIGH_I8X16_U,
                    I32X4_EXTMUL_LOW_I16X8_S,
                    I32X4_EXTMUL_HIGH_I16X8_S,
                    I32X4_EXTMUL_LOW_I16X8_U,
                    I32X4_EXTMUL_HIGH_I16X8_U,
                    I64X2_EXTMUL_LOW_I32X4_S,
                    I64X2_EXTMUL_HIGH_I32X4_S,
                    I64X2_EXTMUL_LOW_I32X4_U,
                    I64X2_EXTMUL_HIGH_I32X4_U -> each(i -> narrowProduct(first + i));
            case I16X8_EXTADD_PAIRWISE_I8X16_S,
                    I16X8_EXTADD_PAIRWISE_I8X16_U,
                    I32X4_EXTADD_PAIRWISE_I16X8_S,
                    I32X4_EXTADD_PAIRWISE_I16X8_U -> each(i -> narrowLane(a, 2 * i) + narrowLane(a, 2 * i + 1));
            case I32X4_DOT_I16X8_S -> each(i -> narrowProduct(2 * i) + narrowProduct(2 * i + 1));
            case I32X4_TRUNC_SAT_F32X4_S -> converted(Opcode.I32_TRUNC_SAT_F32_S, Float.SIZE);
            case I32X4_TRUNC_SAT_F32X4_U -> converted(Opcode.I32_TRUNC_SAT_F32_U, Float.SIZE);
            case I32X4_TRUNC_SAT_F64X2_S_ZERO -> converted(Opcode.I32_TRUNC_SAT_F64_S, Double.SIZE);
            case I32X4_TRUNC_SAT_F64X2_U_ZERO -> converted(Opcode.I32_TRUNC_SAT_F64_U, Double.SIZE);
            case F32X4_CONVERT_I32X4_S -> converted(Opcode.F32_CONVERT_I32_S, Integer.SIZE);
            case F32X4_CONVERT_I32X4_U -> converted(Opcode.F32_CONVERT_I32_U, Integer.SIZE);
            case F64X2_CONVERT_LOW_I32X4_S -> converted(Opcode.F64_CONVERT_I32_S, Integer.SIZE);
            case F64X2_CONVERT_LOW_I32X4_U -> converted(Opcode.F64_CONVERT_I32_U, Integer.SIZE);
            case F32X4_DEMOTE_F64X2_ZERO -> converted(Opcode.F32_DEMOTE_F64, Double.SIZE);
            case F64X2_PROMOTE_LOW_F32X4 -> converted(Opcode.F64_PROMOTE_F32, Float.SIZE);
            default -> compute(opcode);
        };
    }

    /** Operations in which each lane of the result depends on the same lane of the operands. */
    private Vector compute(Opcode opcode) {
        int distance = (int) b.low() & (width - 1);
        return switch (opcode) {
            case V128_NOT -> each(i -> ~x(i));
            case V128_ANDNOT -> each(i -> x(i) & ~y(i));
            case I8X16_POPCNT -> each(i -> Long.bitCount(a.unsignedLane(width, i)));
            case I8X16_ABS, I16X8_ABS, I32X4_ABS, I64X2_ABS -> each(i -> Math.abs(x(i)));
            case I8X16_NEG, I16X8_NEG, I32X4_NEG, I64X2_NEG -> each(i -> -x(i));
            case I8X16_SHL, I16X8_SHL, I32X4_SHL, I64X2_SHL -> each(i -> x(i) << distance);
            case I8X16_SHR_S, I16X8_SHR_S, I32X4_SHR_S, I64X2_SHR_S -> each(i -> x(i) >> distance);
            case I8X16_SHR_U, I16X8_SHR_U, I32X4_SHR_U, I64X2_SHR_U -> each(i -> x(i) >>> distance);
            case I8X16_ADD_SAT_S, I8X16_ADD_SAT_U, I16X8_ADD_SAT_S, I16X8_ADD_SAT_U -> each(i -> saturate(x(i) + y(i)));
            case I8X16_SUB_SAT_S, I8X16_SUB_SAT_U, I16X8_SUB_SAT_S, I16X8_SUB_SAT_U -> each(i -> saturate(x(i) - y(i)));
            case I8X16_MIN_S, I8X16_MIN_U, I16X8_MIN_S, I16X8_MIN_U, I32X4_MIN_S, I32X4_MIN_U ->
                each(i -> Math.min(x(i), y(i)));
            case I8X16_MAX_S, I8X16_MAX_U, I16X8_MAX_S, I16X8_MAX_U, I32X4_MAX_S, I32X4_MAX_U ->
                each(i -> Math.max(x(i), y(i)));
            case I8X16_AVGR_U, I16X8_AVGR_U -> each(i -> (x(i) + y(i) + 1) >> 1);
            case I16X8_Q15MULR_SAT_S -> each(i -> saturate((x(i) * y(i) + 0x4000) >> 15));
            case F32X4_PMIN, F64X2_PMIN -> each(i -> isLess(y(i), x(i)) ? y(i) : x(i));
            case F32X4_PMAX, F64X2_PMAX -> each(i -> isLess(x(i), y(i)) ? y(i) : x(i));
            default -> asScalars(opcode);
        };
    }

    private Vector asScalars(Opcode opcode) {
        Opcode scalar = scalarCounterpart(opcode);
        if (scalar == null) {
            throw new IllegalArgumentException(opcode + " is no operation on vectors");
        }
        // Of these scalar operations only comparisons give an i32. Their 1 becomes a lane of ones.
        boolean compares = Objects.requireNonNull(scalar.signature()).results()[0] == ValueType.I32;
        return each(i -> Scalars.evaluate(scalar, x(i), y(i)) * (compares ? -1 : 1));
    }

    private Vector converted(Opcode scalar, int sourceWidth) {
        return each(i -> i < Vector.BITS / sourceWidth ? Scalars.evaluate(scalar, a.lane(sourceWidth, i), 0) : 0);
    }

    private Vector each(IntToLongFunction lane) {
        Vector result = Vector.ZERO;
        for (int i = 0; i < count; i++) {
            result = result.withLane(width, i, lane.applyAsLong(i));
        }
        return result;
    }

    /** One bit for each lane. */
    private long gather(IntPredicate test) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= test.test(i) ? 1L << i : 0;
        }
        return bits;
    }

    private long x(int index) {
        return read(a, width, index);
    }

    private long y(int index) {
        return read(b, width, index);
    }

    private long narrowLane(Vector vector, int index) {
        return read(vector, width / 2, index);
    }

    private long narrowProduct(int index) {
        return narrowLane(a, index) * narrowLane(b, index);
    }

    private long read(Vector vector, int laneWidth, int index) {
        return signed ? vector.lane(laneWidth, index) : vector.unsignedLane(laneWidth, index);
    }

    /** A signed lane of the two operands laid end to end. */
    private long ofEither(int laneWidth, int index) {
        int lanes = Vector.BITS / laneWidth;
        return (index < lanes ? a : b).lane(laneWidth, index % lanes);
    }

    private long saturate(long value) {
        long half = 1L << (width - 1);
        return signed ? Math.clamp(value, -half, half - 1) : Math.clamp(value, 0, 2 * half - 1);
    }

    private boolean isLess(long left, long right) {
        return Scalars.evaluate(width == Float.SIZE ? Opcode.F32_LT : Opcode.F64_LT, left, right) != 0;
    }
}
