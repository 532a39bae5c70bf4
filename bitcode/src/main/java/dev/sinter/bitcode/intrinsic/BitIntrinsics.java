package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Counts, reversals and funnel shifts, for integers and vectors of any width. */
final class BitIntrinsics {
    private static final long ALTERNATE_BYTES = 0x00ff_00ff;

    private final Emitter emit;
    private final Operations operations;

    BitIntrinsics(Operations operations) {
        this.emit = operations.emitter();
        this.operations = operations;
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        return switch (call.name()) {
            case "ctpop" -> count(Word.POPCNT, call.expect("i:i").argument(0));
            case "ctlz" -> count(Word.CLZ, call.expect("i:i?").argument(0));
            case "cttz" -> count(Word.CTZ, call.expect("i:i?").argument(0));
            case "bswap" -> reverse(call.expect("i:i").argument(0), Byte.SIZE);
            case "bitreverse" -> reverse(call.expect("i:i").argument(0), 1);
            case "fshl", "fshr" ->
                funnel(
                        call.name().equals("fshl"),
                        call.expect("i:iii").argument(0),
                        call.argument(1),
                        call.argument(2));
            case "clmul", "pext", "pdep" ->
                bitByBit(call.name(), call.expect("i:ii").argument(0), call.argument(1));
            default -> null;
        };
    }

    Term count(Word kind, Term operand) {
        Type type = operand.type();
        if (type.isVector()) {
            Term whole = operations.vectors().apply(kind.text(), operand);
            return whole != null ? whole : operations.lanes().map(type, lane -> count(kind, lane[0]), operand);
        }
        return operations.resize(
                type.bits() > Long.SIZE ? countLimbs(kind, operand) : countWord(kind, operand), type, false);
    }

    /** The count as an i32 or i64. */
    private Term countWord(Word kind, Term operand) {
        Type word = operand.bits() <= Integer.SIZE ? Type.I32 : Type.I64;
        int spare = word.bits() - operand.bits();
        int value = kind == Word.CTZ
                ? emit.withConstant(Word.OR, operand.value(), spare == 0 ? 0 : 1L << operand.bits())
                : operations.resize(operand, word, false).value();
        int count = emit.withConstant(Word.SUB, emit.op(kind, value), kind == Word.CLZ ? spare : 0);
        return new Term(word, operations.extensions().note(count, Byte.SIZE, false));
    }

    /** Zeros are counted on into the next limb only if a limb has nothing else. */
    private Term countLimbs(Word kind, Term operand) {
        int limbs = operand.parts().length;
        Term total = operations.constant(Type.I64, 0);
        for (int step = 0; step < limbs; step++) {
            int i = kind == Word.CTZ ? limbs - 1 - step : step;
            Term limb = new Term(Type.I64, operand.parts()[i]);
            limb = operations.resize(limb, Type.integer(Math.min(operand.bits() - i * Long.SIZE, Long.SIZE)), false);
            Term own = operations.resize(countWord(kind, limb), Type.I64, false);
            Term sum = operations.binary(Op.ADD, own, total);
            total = kind == Word.POPCNT ? sum : operations.select(operations.compare(Comparison.EQ, limb, 0), sum, own);
        }
        return total;
    }

    /** Reverses the order of bits or bytes by exchanging halves, then the halves of those, and so on. */
    private Term reverse(Term operand, int unit) {
        int bits = operand.bits();
        Type type = operand.type();
        if (Integer.bitCount(bits) != 1) {
            Type wider = type.withScalar(Type.integer(2 * Integer.highestOneBit(bits)));
            Term reversed = reverse(operations.resize(operand, wider, false), unit);
            return operations.resize(
                    operations.binary(Op.LSHR, reversed, (long) wider.scalar().bits() - bits), type, false);
        }
        Term value = operand;
        int distance = bits / 2;
        if (type.matches(Type.I32)) {
            int even = emit.withConstant(
                    Word.ROTR, emit.withConstant(Word.AND, value.value(), ALTERNATE_BYTES), Byte.SIZE);
            int odd = emit.withConstant(
                    Word.AND, emit.withConstant(Word.ROTL, value.value(), Byte.SIZE), ALTERNATE_BYTES);
            value = new Term(type, emit.op(Word.OR, even, odd));
            distance = Byte.SIZE / 2;
        }
        for (; distance >= unit; distance /= 2) {
            value = distance == bits / 2
                    ? funnel(true, value, value, operations.constant(type, distance))
                    : exchange(value, distance);
        }
        return value;
    }

    private Term exchange(Term value, int distance) {
        BigInteger ones = BigInteger.ONE.shiftLeft(value.bits()).subtract(BigInteger.ONE);
        Term lowerHalves = operations.constant(
                value.type(), ones.divide(BigInteger.ONE.shiftLeft(distance).add(BigInteger.ONE)));
        Term up = operations.binary(Op.SHL, operations.binary(Op.AND, value, lowerHalves), distance);
        return operations.binary(
                Op.OR, up, operations.binary(Op.AND, operations.binary(Op.LSHR, value, distance), lowerHalves));
    }

    /** Shifts the two joined, and gives the upper half after a left shift or the lower after a right one. */
    private Term funnel(boolean isLeft, Term high, Term low, Term count) {
        Type type = high.type();
        int bits = high.bits();
        if (high.value() == low.value() && (type.matches(Type.I32) || type.matches(Type.I64))) {
            return new Term(type, emit.op(isLeft ? Word.ROTL : Word.ROTR, high.value(), count.value()));
        }
        long known = bits == 1 ? 0 : operations.knownValue(count);
        if (known >= 0) {
            long up = isLeft ? known % bits : bits - known % bits;
            return known % bits == 0
                    ? isLeft ? high : low
                    : operations.binary(
                            Op.OR, operations.binary(Op.SHL, high, up), operations.binary(Op.LSHR, low, bits - up));
        }
        // The half that is shifted in may have to go all the way, which takes two steps.
        Term distance = Integer.bitCount(bits) == 1
                ? operations.binary(Op.AND, count, bits - 1L)
                : operations.binary(Op.UREM, count, bits);
        Term rest = operations.binary(Op.SUB, operations.constant(type, bits - 1L), distance);
        Term upper =
                operations.binary(Op.SHL, isLeft ? high : operations.binary(Op.SHL, high, 1), isLeft ? distance : rest);
        Term lower =
                operations.binary(Op.LSHR, isLeft ? operations.binary(Op.LSHR, low, 1) : low, isLeft ? rest : distance);
        return operations.binary(Op.OR, upper, lower);
    }

    /** A product without carries; or the bits under a mask, gathered at the bottom or scattered from there. */
    private Term bitByBit(String name, Term value, Term mask) {
        Term result = emit.zero(value.type());
        Term taken = result;
        for (int bit = 0; bit < value.bits(); bit++) {
            Term chosen = operations.binary(Op.AND, operations.binary(Op.LSHR, mask, bit), 1);
            Term part = switch (name) {
                case "clmul" -> operations.binary(Op.SHL, operations.binary(Op.MUL, value, chosen), bit);
                case "pext" ->
                    operations.binary(
                            Op.SHL, operations.binary(Op.AND, operations.binary(Op.LSHR, value, bit), chosen), taken);
                default ->
                    operations.binary(
                            Op.SHL, operations.binary(Op.AND, operations.binary(Op.LSHR, value, taken), chosen), bit);
            };
            result = operations.binary(Op.XOR, part, result);
            taken = operations.binary(Op.ADD, chosen, taken);
        }
        return result;
    }
}
