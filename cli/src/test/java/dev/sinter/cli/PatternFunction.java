package dev.sinter.cli;

import dev.sinter.ir.eval.Vector;
import dev.sinter.prover.Sampler;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A selection rule's pattern as a function of vectors, with drawn constants. It first stores each parameter in memory.
 * A variable is a parameter, its lowest lane, or its address; the result is in a vector too.
 */
final class PatternFunction {
    static final int PARAMETERS = 4;
    private static final int BYTES = 16;

    private final Random random;
    private final boolean loadsOperands;

    PatternFunction(Random random, boolean loadsOperands) {
        this.random = random;
        this.loadsOperands = loadsOperands;
    }

    String text(String name, Term pattern) {
        StringBuilder text = new StringBuilder("(func (export \"" + name + "\")");
        text.append(" (param v128)".repeat(PARAMETERS)).append(" (result v128)\n");
        List<Term> variables = pattern.subterms()
                .filter(term -> term instanceof Variable && !term.isConstant())
                .distinct()
                .toList();
        variables.forEach(variable -> text.append("(local $%s %s)"
                .formatted(
                        ((Variable) variable).name(),
                        ValueType.text(variable.type() == ValueType.ADDRESS ? ValueType.I32 : variable.type()))));
        for (int i = 0; i < PARAMETERS; i++) {
            text.append("(v128.store (i32.const %d) (local.get %d))".formatted(BYTES * i, i));
        }
        for (int i = 0; i < variables.size(); i++) {
            text.append("\n(local.set %d %s)".formatted(PARAMETERS + i, operand(variables.get(i), i)));
        }
        String result = switch (pattern.type()) {
            case ValueType.VOID -> "%s (v128.load (i32.const 0))";
            case ValueType.V128 -> "%s";
            // This shows the upper half of the register.
            case ValueType.I32 -> "(i64x2.replace_lane 0 (v128.const i64x2 0 0) (i64.extend_i32_u %s))";
            default -> "(" + shape(pattern.type()) + ".replace_lane 0 (v128.const i64x2 0 0) %s)";
        };
        return text + "\n" + result.formatted(expression(pattern)) + ")\n";
    }

    private static String shape(int type) {
        return ValueType.text(type) + (type == ValueType.I32 || type == ValueType.F32 ? "x4" : "x2");
    }

    private String expression(Term term) {
        return switch (term) {
            case Literal literal -> constant(term.type(), literal.bits());
            case Operation operation ->
                operation.operands().stream()
                        .map(this::expression)
                        .collect(Collectors.joining(" ", "(" + operation.opcode() + immediates(operation) + " ", ")"));
            default -> term.isConstant() ? drawnConstant(term.type()) : "(local.get $" + ((Variable) term).name() + ")";
        };
    }

    private String operand(Term variable, int index) {
        String address = "(i32.const " + BYTES * index + ")";
        if (variable.type() == ValueType.ADDRESS) {
            return address;
        }
        if (loadsOperands) {
            return "(" + ValueType.text(variable.type()) + ".load " + address + ")";
        }
        String vector = "(local.get " + index + ")";
        return variable.type() == ValueType.V128
                ? vector
                : "(" + shape(variable.type()) + ".extract_lane 0 " + vector + ")";
    }

    private String drawnConstant(int type) {
        return type == ValueType.I32
                ? constant(type, random.nextInt(-Long.SIZE, Long.SIZE))
                : constant(
                        type,
                        Sampler.draw(type == ValueType.F32 ? Float.SIZE : Long.SIZE, random)
                                .longValue());
    }

    private static String constant(int type, long bits) {
        String value = switch (type) {
            case ValueType.V128 -> "i64x2 " + bits + " " + bits;
            case ValueType.F32 -> decimal(Float.intBitsToFloat((int) bits));
            case ValueType.F64 -> decimal(Double.longBitsToDouble(bits));
            default -> Long.toString(bits);
        };
        return "(" + ValueType.text(type) + ".const " + value + ")";
    }

    private static String decimal(double number) {
        return Double.toString(number).replace("NaN", "nan").replace("Infinity", "inf");
    }

    private String immediates(Operation operation) {
        List<Term> words = operation.immediates();
        if (words.size() == 1) {
            return " "
                    + (words.getFirst() instanceof Literal lane
                            ? lane.bits()
                            : random.nextInt(BYTES / operation.opcode().width()));
        }
        if (words.isEmpty()) {
            return "";
        }
        IntUnaryOperator bytes;
        if (words.getFirst() instanceof Literal low && words.getLast() instanceof Literal high) {
            bytes = i -> (int) new Vector(low.bits(), high.bits()).unsignedLane(Byte.SIZE, i);
        } else {
            bytes = operation.opcode() == Opcode.I8X16_SHUFFLE
                    ? shuffle()
                    : _ -> random.nextInt(2 << random.nextInt(8));
        }
        return IntStream.range(0, BYTES)
                .mapToObj(i -> " " + bytes.applyAsInt(i))
                .collect(Collectors.joining("", operation.opcode() == Opcode.V128_CONST ? " i8x16" : "", ""));
    }

    /** Moves runs of one length, mostly in one of the ways that have an instruction; or does so but for one byte. */
    private IntUnaryOperator shuffle() {
        int length = 1 << random.nextInt(4);
        int start = random.nextInt(BYTES + 1);
        int[] halves = random.ints(2, 0, 2).toArray();
        int[] runs = random.ints(BYTES, 0, 2 * BYTES / length).toArray();
        IntUnaryOperator anywhere = i -> length * runs[i / length] + i % length;
        IntUnaryOperator regular = switch (random.nextInt(5)) {
            case 0 -> anywhere;
            case 1 -> i -> start + i;
            case 2 -> i -> i + BYTES * (runs[i / length] % 2);
            default -> i -> anywhere.applyAsInt(i) % BYTES + BYTES * halves[2 * i / BYTES];
        };
        int flawed = random.nextInt(3 * BYTES);
        return i -> i == flawed ? regular.applyAsInt(i) ^ 1 << random.nextInt(5) : regular.applyAsInt(i);
    }
}
