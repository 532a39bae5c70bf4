package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Extremes, and arithmetic that saturates or reports overflow, for integers and vectors of any width. */
public final class IntegerIntrinsics {
    /** A result that has wrapped around, and whether it did. */
    private record Checked(Term value, Term overflows) {}

    private final Operations operations;

    IntegerIntrinsics(Operations operations) {
        this.operations = operations;
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        String name = call.name();
        boolean isSigned = name.startsWith("s");
        return switch (name) {
            case "abs" -> absolute(call.expect("i:i?").argument(0));
            case "smax", "smin", "umax", "umin" ->
                extreme(name, call.expect("i:ii").argument(0), call.argument(1));
            case "scmp", "ucmp" -> {
                Term left = call.expect("?:ii").argument(0);
                call.require(call.type().scalar().isInteger()
                        && call.type().lanes() == left.type().lanes());
                yield order(left, call.argument(1), isSigned, call.type());
            }
            case "sadd.with.overflow",
                    "uadd.with.overflow",
                    "ssub.with.overflow",
                    "usub.with.overflow",
                    "smul.with.overflow",
                    "umul.with.overflow" -> {
                Checked result =
                        checked(operationIn(name), call.expect("?:ii").argument(0), call.argument(1), isSigned);
                yield Term.join(
                        Type.struct(false, result.value.type(), result.overflows.type()),
                        result.value,
                        result.overflows);
            }
            case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat" ->
                saturated(operationIn(name), call.expect("i:ii").argument(0), call.argument(1), isSigned);
            default -> null;
        };
    }

    private static Op operationIn(String name) {
        return Op.valueOf(name.substring(1, name.indexOf('.')).toUpperCase(Locale.ROOT));
    }

    private Term absolute(Term operand) {
        Term whole = operations.vectors().apply("abs", operand);
        if (whole != null) {
            return whole;
        }
        Term sign = signMask(operand);
        return operations.binary(Op.SUB, operations.binary(Op.XOR, operand, sign), sign);
    }

    private Term signMask(Term operand) {
        return operations.binary(Op.ASHR, operand, operand.bits() - 1L);
    }

    /** The name is that of the intrinsic, as in "smax". */
    public Term extreme(String name, Term left, Term right) {
        boolean isSigned = name.startsWith("s");
        Term whole = operations.vectors().apply(name.substring(1) + "_" + name.charAt(0), left, right);
        if (whole != null) {
            return whole;
        }
        Term first = operations.extended(left, isSigned);
        Term second = operations.extended(right, isSigned);
        Comparison wins = name.endsWith("max") ? Comparison.UGT : Comparison.ULT;
        return operations.select(operations.compare(isSigned ? wins.signed() : wins, first, second), first, second);
    }

    private Term order(Term left, Term right, boolean isSigned, Type result) {
        Term above = operations.compare(isSigned ? Comparison.SGT : Comparison.UGT, left, right);
        Term below = operations.compare(isSigned ? Comparison.SLT : Comparison.ULT, left, right);
        return operations.binary(
                Op.SUB, operations.resize(above, result, false), operations.resize(below, result, false));
    }

    private Checked checked(Op op, Term left, Term right, boolean isSigned) {
        if (op == Op.MUL) {
            return checkedProduct(left, right, isSigned);
        }
        Term value = operations.binary(op, left, right);
        if (op == Op.SHL) {
            Term back = operations.binary(isSigned ? Op.ASHR : Op.LSHR, value, right);
            return new Checked(value, operations.compare(Comparison.NE, back, left));
        }
        if (!isSigned) {
            return new Checked(
                    value,
                    op == Op.ADD
                            ? operations.compare(Comparison.ULT, value, left)
                            : operations.compare(Comparison.ULT, left, right));
        }
        // The result is below the left operand just when the right one should have taken it there.
        Term shouldFall = operations.compare(op == Op.ADD ? Comparison.SLT : Comparison.SGT, right, 0);
        return new Checked(
                value, operations.binary(Op.XOR, operations.compare(Comparison.SLT, value, left), shouldFall));
    }

    private Checked checkedProduct(Term left, Term right, boolean isSigned) {
        Type doubled = left.type().withScalar(Type.integer((int) Type.roundUp(2L * left.bits(), Integer.SIZE)));
        Term exact = operations.binary(
                Op.MUL, operations.resize(left, doubled, isSigned), operations.resize(right, doubled, isSigned));
        Term value = operations.resize(exact, left.type(), isSigned);
        return new Checked(
                value,
                isSigned
                        ? operations.compare(Comparison.NE, exact, operations.resize(value, doubled, true))
                        : operations.compare(Comparison.NE, operations.binary(Op.LSHR, exact, left.bits()), 0));
    }

    /** A signed result can only overflow on the side of its left operand's sign. */
    private Term saturated(Op op, Term left, Term right, boolean isSigned) {
        Term whole = operations.vectors().apply(op + (isSigned ? "_sat_s" : "_sat_u"), left, right);
        if (whole != null) {
            return whole;
        }
        Checked result = checked(op, left, right, isSigned);
        BigInteger greatest = BigInteger.ONE.shiftLeft(left.bits() - 1).subtract(BigInteger.ONE);
        Term limit = isSigned
                ? operations.binary(Op.XOR, signMask(left), operations.constant(left.type(), greatest))
                : operations.constant(left.type(), op == Op.SUB ? 0 : -1);
        return operations.select(result.overflows, limit, result.value);
    }
}
