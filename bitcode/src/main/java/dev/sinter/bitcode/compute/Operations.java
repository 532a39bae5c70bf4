package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** LLVM's arithmetic, comparisons and selections on terms of any numeric type. */
public final class Operations {
    private static final int DOUBLE_FRACTION = 52;
    private static final int QUAD_FRACTION = 112;
    private static final int QUAD_BIAS = 16_383;

    private final Emitter emit;
    private final Extensions extensions;
    private final Integers integers;
    private final WideIntegers wide;
    private final Floats floats;
    private final Lanes lanes;
    private final Vectors vectors;
    private final Conversions conversions;

    public Operations(Emitter emit) {
        this.emit = emit;
        extensions = new Extensions(emit);
        integers = new Integers(emit, extensions);
        wide = new WideIntegers(emit, integers);
        floats = new Floats(emit, extensions, wide);
        Shuffles shuffles = new Shuffles(emit);
        lanes = new Lanes(emit, extensions, shuffles);
        vectors = new Vectors(emit, lanes, shuffles);
        conversions = new Conversions(this, wide, floats);
    }

    public Emitter emitter() {
        return emit;
    }

    public Extensions extensions() {
        return extensions;
    }

    public Lanes lanes() {
        return lanes;
    }

    public Vectors vectors() {
        return vectors;
    }

    // Constants, which in a vector fill every lane.

    public Term constant(Type type, long bits) {
        return constant(type, BigInteger.valueOf(bits));
    }

    public Term constant(Type type, BigInteger bits) {
        if (type.isVector()) {
            return lanes.splat(type, constant(type.scalar(), bits));
        }
        int[] parts = emit.target().parts(type).clone();
        for (int i = 0; i < parts.length; i++) {
            long limb = bits.shiftRight(i * Long.SIZE).longValue();
            parts[i] = emit.constant(
                    parts[i], Extensions.extend(limb, Math.min(type.bits() - i * Long.SIZE, Long.SIZE), false));
        }
        return new Term(type, parts);
    }

    /** For a float of at least 32 bits, and a value that is zero or normal as a double. */
    public Term real(Type type, double value) {
        long bits = Double.doubleToRawLongBits(value);
        if (type.scalar().bits() <= Double.SIZE || bits == 0) {
            return constant(type, type.scalar().bits() == Float.SIZE ? Float.floatToRawIntBits((float) value) : bits);
        }
        BigInteger exponent =
                BigInteger.valueOf(Math.getExponent(value) + (long) QUAD_BIAS).shiftLeft(QUAD_FRACTION);
        BigInteger quad = BigInteger.valueOf(Extensions.extend(bits, DOUBLE_FRACTION, false))
                .shiftLeft(QUAD_FRACTION - DOUBLE_FRACTION)
                .or(exponent);
        return constant(type, value < 0 ? quad.setBit(type.scalar().bits() - 1) : quad);
    }

    /** The number that an integer, or each lane of it, can be seen to be, if that is below 2⁶³; otherwise -1. */
    public long knownValue(Term term) {
        Term scalar = term.type().isVector() ? lanes.uniform(term) : term;
        if (scalar == null || !emit.isConstant(scalar.value())) {
            return -1;
        }
        for (int i = 1; i < scalar.parts().length; i++) {
            if (!Constants.isZero(emit.body(), scalar.parts()[i])) {
                return -1;
            }
        }
        return Math.max(
                Extensions.extend(emit.body().immediate(scalar.value()), Math.min(scalar.bits(), Long.SIZE), false),
                -1);
    }

    // Arithmetic.

    public Term binary(Op op, Term left, long right) {
        return binary(op, left, constant(left.type(), right));
    }

    public Term binary(Op op, Term left, Term right) {
        return binary(op, 0, left, right);
    }

    /** The flags are an {@link Instruction}'s. */
    public Term binary(Op op, int flags, Term left, Term right) {
        Type type = left.type();
        if (type.isVector()) {
            Term whole = vectors.binary(op, left, right);
            return whole != null ? whole : lanes.map(type, lane -> binary(op, flags, lane[0], lane[1]), left, right);
        }
        if (type.isFloat()) {
            return floats.binary(op, left, right);
        }
        return type.bits() > Long.SIZE
                ? new Term(type, wide.binary(op, left, right))
                : new Term(type, integers.binary(op, flags, type.bits(), left.value(), right.value()));
    }

    public Term not(Term term) {
        return binary(Op.XOR, term, -1);
    }

    /** An operation on floats that WebAssembly has under this name, as in "sqrt"; null if not for this type. */
    public @Nullable Term onFloats(String name, Term... operands) {
        Type type = operands[0].type();
        if (type.isVector()) {
            return vectors.apply(name, operands);
        }
        Opcode opcode = Opcode.named(type + "." + name);
        return opcode == null
                ? null
                : new Term(type, emit.op(opcode, Term.join(type, operands).parts()));
    }

    public Term negate(Term value) {
        Term negated = onFloats("neg", value);
        return negated != null ? negated : bitcast(binary(Op.XOR, bitsOf(value), signBit(value.type())), value.type());
    }

    /** The integers whose bits are those of some floats. */
    public Term bitsOf(Term value) {
        return bitcast(value, value.type().withScalar(Type.integer(value.bits())));
    }

    /** An integer as wide as the type, with only its top bit set. */
    public Term signBit(Type type) {
        int bits = type.scalar().bits();
        return constant(type.withScalar(Type.integer(bits)), BigInteger.ONE.shiftLeft(bits - 1));
    }

    /** The same integer, with the bits above it in a state that later operations need not set. */
    public Term extended(Term integer, boolean isSigned) {
        boolean isNarrow = integer.type().isInteger() && integer.bits() > 1 && integer.bits() < Long.SIZE;
        return isNarrow
                ? new Term(integer.type(), extensions.extend(integer.value(), integer.bits(), isSigned))
                : integer;
    }

    /** The same value, with nothing known of its spare bits that holds only if it is not poison. */
    public Term freeze(Term term) {
        int[] parts = term.parts().clone();
        for (int i = 0; i < parts.length; i++) {
            parts[i] = extensions.confirm(parts[i]);
        }
        return new Term(term.type(), parts);
    }

    // Comparison and selection.

    public Term compare(Comparison comparison, Term left, long right) {
        return compare(comparison, left, constant(left.type(), right));
    }

    public Term compare(Comparison comparison, Term left, Term right) {
        Type result = left.type().withScalar(Type.BOOLEAN);
        return switch (comparison) {
            case NEVER, ALWAYS -> constant(result, comparison == Comparison.NEVER ? 0 : 1);
            case ONE -> binary(Op.OR, compare(Comparison.OLT, left, right), compare(Comparison.OGT, left, right));
            case ORDERED -> eachWithItself(Comparison.OEQ, Op.AND, left, right);
            case UNORDERED -> eachWithItself(Comparison.FUNE, Op.OR, left, right);
            case FUEQ, FUGT, FUGE, FULT, FULE -> not(compare(comparison.negated(), left, right));
            default -> compareDirectly(comparison, result, left, right);
        };
    }

    /** LLVM asks whether one value is NaN by comparing it with zero. */
    private Term eachWithItself(Comparison comparison, Op join, Term left, Term right) {
        Term first = compare(comparison, left, left);
        boolean isZero = right.parts().length == 1 && Constants.isZero(emit.body(), right.value());
        return isZero ? first : binary(join, first, compare(comparison, right, right));
    }

    private Term compareDirectly(Comparison comparison, Type result, Term left, Term right) {
        boolean isFloat = left.type().scalar().isFloat();
        if (!isFloat && !result.isVector()) {
            return new Term(
                    result,
                    left.bits() > Long.SIZE
                            ? wide.compare(comparison, left, right)
                            : integers.compare(comparison, left.bits(), left.value(), right.value()));
        }
        String spelled = comparison.name().toLowerCase(Locale.ROOT);
        String name = isFloat
                ? spelled.substring(spelled.length() - 2)
                : Word.of(comparison).text();
        if (!result.isVector()) {
            return new Term(result, floats.compare(name, left, right));
        }
        Term whole = vectors.compare(name, left, right);
        return whole != null ? whole : lanes.map(result, lane -> compare(comparison, lane[0], lane[1]), left, right);
    }

    /** On terms of any type. */
    public Term select(Term condition, Term ifTrue, Term ifFalse) {
        Type type = ifTrue.type();
        if (condition.type().isVector()) {
            Term whole = vectors.select(condition, ifTrue, ifFalse);
            return whole != null
                    ? whole
                    : lanes.map(type, lane -> select(lane[0], lane[1], lane[2]), condition, ifTrue, ifFalse);
        }
        if (type.matches(Type.BOOLEAN) && (knownValue(ifTrue) == 1 || knownValue(ifFalse) == 0)) {
            return knownValue(ifTrue) == 1 ? binary(Op.OR, condition, ifFalse) : binary(Op.AND, condition, ifTrue);
        }
        int[] parts = new int[ifTrue.parts().length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = emit.select(condition.value(), ifTrue.parts()[i], ifFalse.parts()[i]);
        }
        if (type.isInteger() && type.bits() < Long.SIZE) {
            extensions.inherit(parts[0], type.bits(), ifTrue.value(), ifFalse.value());
        }
        return new Term(type, parts);
    }

    // Conversion.

    public Term convert(Op op, Term term, Type to) {
        return conversions.convert(op, term, to);
    }

    public Term bitcast(Term term, Type to) {
        return conversions.bitcast(term, to);
    }

    /** Extends or truncates an integer, or leaves it as it is. */
    public Term resize(Term integer, Type to, boolean isSigned) {
        int growth = to.scalar().bits() - integer.bits();
        return growth == 0 ? integer : convert(growth < 0 ? Op.TRUNC : isSigned ? Op.SEXT : Op.ZEXT, integer, to);
    }
}
