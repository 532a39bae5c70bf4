package dev.sinter.prover;

import dev.sinter.prover.meaning.Operations;
import dev.sinter.rules.typed.Code;
import dev.sinter.rules.typed.Need;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Fact;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.type.ValueType;
import java.math.BigInteger;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How reports write terms and values. */
final class Notation {
    private Notation() {}

    static String of(Term term) {
        return switch (term) {
            case Variable variable -> variable.equals(Need.ofRoot(variable.type())) ? "demanded" : variable.name();
            case Literal literal -> number(literal.bits(), literal.type());
            case Fact fact -> "(" + fact.component().name() + " " + of(fact.subject()) + ")";
            case Operation operation ->
                Stream.concat(operation.immediates().reversed().stream(), operation.operands().stream())
                        .map(Notation::of)
                        .collect(Collectors.joining(" ", "(" + operation.opcode() + " ", ")"));
        };
    }

    static String of(@Nullable Code code) {
        return switch (code) {
            case null -> "_";
            case Code.Value(Term term) -> of(term);
            case Code.Truth(Term term) -> of(term);
            case Code.Access(Variable address) -> of(address);
            case Code.Negation(Code condition) -> "(not " + of(condition) + ")";
            case Code.Test test -> "(" + test.condition() + " " + of(test.flags()) + ")";
            case Code.Address sum ->
                "(at %s %s %s %s)".formatted(of(sum.base()), of(sum.index()), of(sum.shift()), of(sum.displacement()));
            case Code.Instruction instruction -> {
                StringJoiner words = new StringJoiner(" ", "(", ")")
                        .add(instruction.signature().name());
                if (instruction.size() > 0) {
                    words.add(":" + Byte.SIZE * instruction.size());
                }
                Stream.concat(Stream.ofNullable(instruction.flags()), instruction.operands().stream())
                        .forEach(part -> words.add(of(part)));
                Stream.ofNullable(instruction.immediate()).forEach(immediate -> words.add(of(immediate)));
                yield words.toString();
            }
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
