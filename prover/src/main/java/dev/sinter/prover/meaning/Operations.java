package dev.sinter.prover.meaning;

import dev.sinter.ir.eval.Vector;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/**
 * What WebAssembly's value operations compute, as the specification has it. Every value is its bits, a float's too.
 *
 * <p>Where the specification lets an operation choose among NaNs, the caller passes a <em>wish</em>, as wide as the
 * result. The operation gives the wish if that is an allowed NaN, and some allowed one if not. So a free variable as
 * the wish ranges over all that engines may do, and zero gives the positive canonical NaN, as the evaluator does.
 */
public final class Operations {
    private Operations() {}

    /** The bits in a value of a type. */
    public static int width(int type) {
        return switch (type) {
            case ValueType.I32, ValueType.F32 -> Integer.SIZE;
            case ValueType.V128 -> Vector.BITS;
            default -> Long.SIZE;
        };
    }

    /** Whether the result can depend on the wish. */
    public static boolean choosesNan(Opcode opcode) {
        return opcode.text().startsWith("f")
                && Floats.ARITHMETIC.contains(Mnemonic.of(opcode).verb());
    }

    /** The bits of an operation's result, with the sign of each float in them changed. */
    public static Bits withOtherSigns(Opcode opcode, Bits result) {
        return Bits.join(result.lanes(Mnemonic.of(opcode).width()).stream()
                .map(lane -> lane.xor(lane.signBit()))
                .toList());
    }

    /** The result, where the operation does not trap. A lane's number comes before the operands. */
    public static Bits result(Opcode opcode, List<Bits> arguments, Bits wish) {
        if (opcode == Opcode.SELECT) {
            return arguments.get(2).is(0).choose(arguments.get(1), arguments.get(0));
        }
        if (Accesses.isAccess(opcode)) {
            return Accesses.loaded(opcode, arguments.getFirst());
        }
        Mnemonic mnemonic = Mnemonic.of(opcode);
        return opcode.feature() == Feature.SIMD
                ? Vectors.result(mnemonic, arguments, wish)
                : scalar(mnemonic, arguments.getFirst(), arguments.getLast(), wish);
    }

    /** An operation on scalars or on single lanes. One with a single operand ignores {@code b}. */
    static Bits scalar(Mnemonic mnemonic, Bits a, Bits b, Bits wish) {
        if (mnemonic.verb().equals("reinterpret")) {
            return a;
        }
        if (mnemonic.isFloat()) {
            return Floats.result(mnemonic, a, b, wish);
        }
        return mnemonic.verb().equals("trunc") ? Floats.truncate(mnemonic, a) : Integers.result(mnemonic, a, b);
    }

    public static Condition traps(Opcode opcode, List<Bits> arguments) {
        Bits a = arguments.getFirst();
        Bits b = arguments.getLast();
        if (!opcode.has(Traits.TRAPS)) {
            return a.formula().truth(false);
        }
        Mnemonic mnemonic = Mnemonic.of(opcode);
        if (mnemonic.verb().equals("trunc")) {
            return Floats.fits(mnemonic, a).not();
        }
        boolean canOverflow = mnemonic.verb().equals("div") && mnemonic.isSigned();
        return canOverflow ? b.is(0).or(a.is(a.signBit()).and(b.is(-1))) : b.is(0);
    }
}
