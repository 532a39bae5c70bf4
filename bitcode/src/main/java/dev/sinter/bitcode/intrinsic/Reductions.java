package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.util.Locale;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Combines all lanes of a vector into one value. */
final class Reductions {
    static final String PREFIX = "vector.reduce.";

    private final Operations operations;
    private final IntegerIntrinsics integers;
    private final FloatIntrinsics floats;

    Reductions(Operations operations, IntegerIntrinsics integers, FloatIntrinsics floats) {
        this.operations = operations;
        this.integers = integers;
        this.floats = floats;
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        String name = call.name().substring(PREFIX.length());
        BinaryOperator<Term> combine = switch (name) {
            case "add", "mul", "and", "or", "xor", "fadd", "fmul" ->
                (a, b) -> operations.binary(Op.valueOf(name.toUpperCase(Locale.ROOT)), a, b);
            case "smax", "smin", "umax", "umin" -> (a, b) -> integers.extreme(name, a, b);
            case "fmax", "fmin", "fmaximum", "fminimum" ->
                (a, b) -> floats.extreme(name.substring(1, 4), !name.endsWith("mum"), a, b);
            default -> null;
        };
        if (combine == null) {
            return null;
        }
        // These two start from a value of their own, and must keep the lanes' order.
        boolean isOrdered = name.equals("fadd") || name.equals("fmul");
        Term vector = call.expect(isOrdered ? "f:f?" : name.startsWith("f") ? "f:?" : "i:?")
                .argument(isOrdered ? 1 : 0);
        call.require(vector.type().isVector() && vector.type().scalar().matches(call.type()));
        if (vector.bits() == 1 && (name.equals("and") || name.equals("or"))) {
            Term mask = operations.bitcast(vector, Type.integer(vector.type().lanes()));
            return name.equals("or")
                    ? operations.compare(Comparison.NE, mask, 0)
                    : operations.compare(Comparison.EQ, mask, -1);
        }
        Term rest = isOrdered ? vector : halve(vector, combine);
        Term result = isOrdered ? call.argument(0) : operations.lanes().extract(rest, 0);
        for (int lane = isOrdered ? 0 : 1; lane < rest.type().lanes(); lane++) {
            result = combine.apply(result, operations.lanes().extract(rest, lane));
        }
        return result;
    }

    /** Combines the upper half of the lanes with the lower for as long as one instruction does several. */
    private Term halve(Term vector, BinaryOperator<Term> combine) {
        Term rest = vector;
        while (operations.emitter().target().isPacked(rest.type())
                && rest.type().lanes() % 4 == 0) {
            int half = rest.type().lanes() / 2;
            rest = combine.apply(
                    operations.lanes().run(rest, 0, 1, half), operations.lanes().run(rest, half, 1, half));
        }
        return rest;
    }
}
