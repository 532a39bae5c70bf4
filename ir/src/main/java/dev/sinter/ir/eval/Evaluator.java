package dev.sinter.ir.eval;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;

/**
 * The one definition of what value operations compute, for the interpreter, the constant folder and the rules. Values
 * are bits, with those of an i32 or f32 sign-extended to a long. Arithmetic whose result is a NaN gives the positive
 * canonical one, which the specification always allows.
 */
public final class Evaluator {
    private static final int VALUE_TRAITS = Traits.TRAPS | Traits.COMMUTES | Traits.CONSTANT;

    private Evaluator() {}

    /** Whether an operation maps numbers and vectors to one such value, or traps. Relaxed operations do not count. */
    public static boolean defines(Opcode opcode) {
        FunctionType signature = opcode.signature();
        if (signature == null) {
            return opcode == Opcode.SELECT;
        }
        return signature.results().length == 1
                && !opcode.has(~VALUE_TRAITS)
                && (opcode.isEncodable() || !opcode.has(Traits.CONSTANT))
                && opcode.feature() != Feature.RELAXED_SIMD;
    }

    /**
     * The result of an operation on one or two scalars, with no immediate. One that takes a single operand ignores
     * {@code b}.
     *
     * @throws Trap if the operation does
     */
    public static long scalar(Opcode opcode, long a, long b) {
        return Scalars.evaluate(opcode, a, b);
    }

    /**
     * The result of any operation that this class {@link #defines}, given the two words of
     * {@link dev.sinter.ir.ssa.Immediates}.
     *
     * @throws Trap if the operation does
     */
    public static Vector evaluate(Opcode opcode, long immediate, long extra, Vector... operands) {
        if (opcode.has(Traits.CONSTANT)) {
            return new Vector(immediate, extra);
        }
        Vector a = operands[0];
        Vector b = operands.length > 1 ? operands[1] : Vector.ZERO;
        return switch (opcode) {
            case SELECT -> operands[2].low() != 0 ? a : b;
            case V128_BITSELECT -> Lanes.bitselect(a, b, operands[2]);
            case I8X16_SHUFFLE -> Lanes.shuffle(a, b, new Vector(immediate, extra));
            default ->
                opcode.feature() == Feature.SIMD
                        ? Lanes.evaluate(opcode, a, b, (int) immediate)
                        : Vector.scalar(scalar(opcode, a.low(), b.low()));
        };
    }

    /** Whether engines may give other bits than this result of an operation, because arithmetic made a NaN in it. */
    public static boolean mayVary(Opcode opcode, Vector result) {
        if (opcode.feature() != Feature.SIMD) {
            return mayVary(opcode, result.low());
        }
        return switch (opcode) {
            case F32X4_DEMOTE_F64X2_ZERO -> mayVaryInAnyLane(Opcode.F32_DEMOTE_F64, Float.SIZE, result);
            case F64X2_PROMOTE_LOW_F32X4 -> mayVaryInAnyLane(Opcode.F64_PROMOTE_F32, Double.SIZE, result);
            default -> {
                Opcode onLane = Lanes.scalarCounterpart(opcode);
                yield onLane != null && mayVaryInAnyLane(onLane, Lanes.width(opcode), result);
            }
        };
    }

    /** As {@link #mayVary(Opcode, Vector)}, for an operation on scalars. */
    public static boolean mayVary(Opcode opcode, long result) {
        return switch (opcode) {
            case F32_ADD,
                    F32_SUB,
                    F32_MUL,
                    F32_DIV,
                    F32_MIN,
                    F32_MAX,
                    F32_SQRT,
                    F32_CEIL,
                    F32_FLOOR,
                    F32_TRUNC,
                    F32_NEAREST,
                    F32_DEMOTE_F64 -> Float.isNaN(Float.intBitsToFloat((int) result));
            case F64_ADD,
                    F64_SUB,
                    F64_MUL,
                    F64_DIV,
                    F64_MIN,
                    F64_MAX,
                    F64_SQRT,
                    F64_CEIL,
                    F64_FLOOR,
                    F64_TRUNC,
                    F64_NEAREST,
                    F64_PROMOTE_F32 -> Double.isNaN(Double.longBitsToDouble(result));
            default -> false;
        };
    }

    private static boolean mayVaryInAnyLane(Opcode onLane, int width, Vector result) {
        for (int i = 0; i < Vector.BITS / width; i++) {
            if (mayVary(onLane, result.lane(width, i))) {
                return true;
            }
        }
        return false;
    }
}
