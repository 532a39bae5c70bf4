package dev.sinter.prover;

import dev.sinter.prover.meaning.Operations;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Fact;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.type.ValueType;
import java.math.BigInteger;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How reports write terms and values. */
final class Notation {
    private Notation() {}

    static String of(Term term) {
        return switch (term) {
            case Variable variable -> variable.name();
            case Literal literal -> number(literal.bits(), literal.type());
            case Fact fact -> "(" + fact.component().name() + " " + of(fact.subject()) + ")";
            case Operation operation ->
                Stream.concat(operation.immediates().reversed().stream(), operation.operands().stream())
                        .map(Notation::of)
                        .collect(Collectors.joining(" ", "(" + operation.opcode() + " ", ")"));
        };
    }

    /** A value's bits, and for a scalar the number that they stand for. */
    static String of(BigInteger bits, int type) {
        String hexadecimal = String.format(Locale.ROOT, "0x%0" + Operations.width(type) / 4 + "x", bits);
        return type == ValueType.V128 ? hexadecimal : number(bits.longValue(), type) + " (" + hexadecimal + ")";
    }

    private static String number(long bits, int type) {
        return switch (type) {
            case ValueType.I32 -> Integer.toString((int) bits);
            case ValueType.F32 -> Float.toString(Float.intBitsToFloat((int) bits));
            case ValueType.F64 -> Double.toString(Double.longBitsToDouble(bits));
            default -> Long.toString(bits);
        };
    }
}
