package dev.sinter.opt.tighten;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Patch;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes long constants from short ones: {@code f64.const 1} takes nine bytes, and the conversion of an i32 takes
 * three. A recipe is used only if the evaluator gives the constant's very bits for it. The e-graph would fold it back,
 * so this follows the passes that look into functions.
 */
public final class ConstantSpeller {
    private static final List<Opcode> SPLATS =
            List.of(Opcode.I8X16_SPLAT, Opcode.I16X8_SPLAT, Opcode.I32X4_SPLAT, Opcode.I64X2_SPLAT);

    /** The shortest recipe has a one-byte constant and an operation. */
    private static final int LEAST_SIZE = 3;

    private final Literal wanted;
    private int size;
    private @Nullable Opcode operation;
    private Literal[] operands = {};

    private ConstantSpeller(Literal wanted) {
        this.wanted = wanted;
        size = wanted.size();
    }

    public static void run(Compilation compilation) {
        List<Function> functions = compilation.program().functions();
        compilation.forEachFunction(
                "spell-constants",
                (function, code, _) -> functions.get(function).setCode(spell(code)));
    }

    private static Code spell(Code code) {
        Patch patch = null;
        for (LiteralUse use : LiteralUse.findIn(code)) {
            if (use.load() != null || use.literal().symbol() != Literal.NO_SYMBOL || use.size() <= LEAST_SIZE) {
                continue;
            }
            ConstantSpeller speller = new ConstantSpeller(use.literal());
            speller.search();
            if (speller.operation != null) {
                patch = patch == null ? new Patch(code) : patch;
                patch.cut(use.start(), use.end());
                for (Literal operand : speller.operands) {
                    operand.write(patch.out());
                }
                speller.operation.write(patch.out());
            }
        }
        return patch == null ? code : patch.finish();
    }

    private void search() {
        long bits = wanted.low();
        switch (wanted.opcode()) {
            case I32_CONST -> shifts(Opcode.I32_SHL, Opcode.I32_SHR_U, Integer.numberOfLeadingZeros((int) bits));
            case I64_CONST -> {
                shifts(Opcode.I64_SHL, Opcode.I64_SHR_U, Long.numberOfLeadingZeros(bits));
                consider(Opcode.I64_EXTEND_I32_U, bits << Integer.SIZE >> Integer.SIZE);
            }
            case F32_CONST -> {
                consider(Opcode.F32_CONVERT_I32_S, (int) Float.intBitsToFloat((int) bits));
                consider(Opcode.F32_REINTERPRET_I32, bits);
            }
            case F64_CONST -> {
                double number = Double.longBitsToDouble(bits);
                consider(Opcode.F64_CONVERT_I32_S, (int) number);
                consider(Opcode.F64_CONVERT_I64_S, (long) number);
                consider(Opcode.F64_PROMOTE_F32, Float.floatToIntBits((float) number));
            }
            default -> {
                for (int i = 0; i < SPLATS.size(); i++) {
                    consider(SPLATS.get(i), new Vector(bits, 0).lane(Byte.SIZE << i, 0));
                }
            }
        }
    }

    private void shifts(Opcode left, Opcode right, int leadingZeros) {
        int trailingZeros = Long.numberOfTrailingZeros(wanted.low());
        consider(left, wanted.low() >> trailingZeros, trailingZeros);
        consider(right, -1, leadingZeros);
    }

    private void consider(Opcode opcode, long... values) {
        int[] types = Objects.requireNonNull(opcode.signature()).parameters();
        Literal[] literals = new Literal[values.length];
        Vector[] vectors = new Vector[values.length];
        int bytes = ByteSizes.of(opcode, 0);
        for (int i = 0; i < values.length; i++) {
            literals[i] = new Literal(Constants.opcode(types[i]), Literal.NO_SYMBOL, values[i], 0);
            vectors[i] = Vector.scalar(values[i]);
            bytes += literals[i].size();
        }
        if (bytes >= size) {
            return;
        }
        Vector result = Evaluator.evaluate(opcode, 0, 0, vectors);
        if (result.low() == wanted.low() && result.high() == wanted.high() && !Evaluator.mayVary(opcode, result)) {
            size = bytes;
            operation = opcode;
            operands = literals;
        }
    }
}
