package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.EnumSet;
import java.util.Set;

/**
 * What passes optimise for, and what they may use.
 *
 * @param features the features that the output may use
 */
public record Goal(Level level, Target target, Set<Feature> features) {
    /** A module may need no more features than its input did. A processor has them all. */
    static Goal of(Program program, Level level, Target target) {
        return new Goal(level, target, target == Target.NATIVE ? EnumSet.allOf(Feature.class) : program.features());
    }

    public boolean isNative() {
        return target == Target.NATIVE;
    }

    /**
     * The time that an expression must take before it is worth a local, and so a register, to keep it out of a loop.
     * An address computation is not, unless speed is all that counts. On a processor anything is.
     */
    public int timeWorthALocal() {
        if (isNative()) {
            return 0;
        }
        return switch (level) {
            case O3 -> 2;
            case OZ -> Integer.MAX_VALUE;
            default -> 3;
        };
    }

    /** Roughly how many cycles an operation takes. */
    public static int time(Opcode opcode) {
        return switch (opcode) {
            case I32_DIV_S, I32_DIV_U, I32_REM_S, I32_REM_U, I64_DIV_S, I64_DIV_U, I64_REM_S, I64_REM_U -> 20;
            case F32_DIV, F64_DIV, F32_SQRT, F64_SQRT, F32X4_DIV, F64X2_DIV, F32X4_SQRT, F64X2_SQRT -> 12;
            case I32_MUL, I64_MUL, I16X8_MUL, I32X4_MUL, I64X2_MUL, F32_MUL, F64_MUL, F32X4_MUL, F64X2_MUL -> 3;
            case F32_ADD, F64_ADD, F32_SUB, F64_SUB, F32X4_ADD, F64X2_ADD, F32X4_SUB, F64X2_SUB -> 3;
            default -> opcode.has(Traits.CONSTANT) ? 0 : 1;
        };
    }
}
