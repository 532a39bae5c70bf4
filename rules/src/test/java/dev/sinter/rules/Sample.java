package dev.sinter.rules;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.rules.typed.Component;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** Values for the variables of a rule, drawn mostly from the edges where wrong rules fail. */
final class Sample {
    private static final int ATTEMPTS = 20_000;
    private static final double[] FLOATS = {
        0,
        0.5,
        1,
        1.5,
        2,
        2.5,
        0.1,
        0x1p-149,
        0x1p31,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final SplittableRandom random;
    private final Map<Variable, Vector> values = new LinkedHashMap<>();

    private Sample(SplittableRandom random) {
        this.random = random;
    }

    /** Up to {@code count} samples in which the rule's guards hold; the same ones at every run. */
    static List<Sample> satisfying(Rule rule, int count) {
        SplittableRandom random = new SplittableRandom(rule.name().hashCode());
        List<Sample> samples = new ArrayList<>();
        for (int attempt = 0; attempt < ATTEMPTS && samples.size() < count; attempt++) {
            Sample sample = new Sample(random);
            sample.draw(rule.pattern());
            if (rule.guards().stream().allMatch(guard -> sample.value(guard).low() != 0)) {
                samples.add(sample);
            }
        }
        return samples;
    }

    /** What the evaluator gives, with each symbol placed at its own number. */
    static Vector evaluate(Opcode opcode, int type, long immediate, long extra, Vector... operands) {
        return opcode == Opcode.DATA_ADDRESS
                ? Vector.scalar(wrapped(extra + immediate, type))
                : Evaluator.evaluate(opcode, immediate, extra, operands);
    }

    /** The value of a scalar term with no variables. */
    static long evaluate(Term term) {
        return new Sample(new SplittableRandom(0)).value(term).low();
    }

    Vector value(Term term) {
        return switch (term) {
            case Variable variable -> values.get(variable);
            case Literal literal -> new Vector(literal.bits(), term.type() == ValueType.V128 ? literal.bits() : 0);
            case Term.Fact fact ->
                value(fact.component().exactly().with(Map.of(Component.value(fact.type()), fact.subject())));
            case Operation operation ->
                evaluate(
                        operation.opcode(),
                        operation.type(),
                        word(operation, 0),
                        word(operation, 1),
                        operation.operands().stream().map(this::value).toArray(Vector[]::new));
        };
    }

    long word(Operation operation, int index) {
        return index < operation.immediates().size()
                ? value(operation.immediates().get(index)).low()
                : 0;
    }

    private void draw(Term term) {
        if (term instanceof Variable variable && !values.containsKey(variable)) {
            values.put(variable, any(variable.type()));
        } else if (term instanceof Operation operation) {
            int laneBytes = operation.opcode().width();
            if (laneBytes > 0 && operation.immediates().getFirst() instanceof Variable lane) {
                values.putIfAbsent(lane, Vector.scalar(random.nextInt(16 / laneBytes)));
            }
            operation.immediates().forEach(this::draw);
            operation.operands().forEach(this::draw);
        }
    }

    private Vector any(int type) {
        if (type == ValueType.V128) {
            return new Vector(half(), half());
        }
        List<Variable> earlier =
                values.keySet().stream().filter(other -> other.type() == type).toList();
        if (!earlier.isEmpty() && random.nextInt(4) == 0) {
            long related =
                    values.get(earlier.get(random.nextInt(earlier.size()))).low();
            return Vector.scalar(wrapped(perturbed(related), type));
        }
        return Vector.scalar(wrapped(scalar(type), type));
    }

    private long half() {
        return switch (random.nextInt(4)) {
            case 0 -> scalar(ValueType.F64);
            case 1 -> (scalar(ValueType.F32) << 32) | (scalar(ValueType.F32) & 0xffff_ffffL);
            default -> scalar(ValueType.I64);
        };
    }

    private long scalar(int type) {
        double edge = FLOATS[random.nextInt(FLOATS.length)];
        long sign = random.nextBoolean() ? -1 : 0;
        if (type == ValueType.F32 && random.nextInt(3) > 0) {
            return Float.floatToRawIntBits((float) edge) + random.nextLong(-2, 3) / 2 + (sign << 31);
        }
        if (type == ValueType.F64 && random.nextInt(3) > 0) {
            return Double.doubleToRawLongBits(edge) + random.nextLong(-2, 3) / 2 + (sign << 63);
        }
        int width = type == ValueType.I32 ? 32 : 64;
        return switch (random.nextInt(7)) {
            case 0 -> random.nextInt(-2, 3);
            case 1 -> random.nextInt(66);
            case 2 -> perturbed(1L << (8 * random.nextInt(1, width / 8 + 1) - random.nextInt(2)));
            case 3, 4 -> perturbed(1L << random.nextInt(width));
            case 5 -> random.nextLong() >> random.nextInt(64);
            default -> random.nextLong() << random.nextInt(width);
        };
    }

    private long perturbed(long value) {
        return switch (random.nextInt(8)) {
            case 0, 1 -> value - 1;
            case 2 -> value + 1;
            case 3 -> -value;
            case 4 -> ~value;
            default -> value;
        };
    }

    private static long wrapped(long bits, int type) {
        return type == ValueType.I32 || type == ValueType.F32 ? (int) bits : bits;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        values.forEach((variable, value) -> text.add(
                variable.name() + " = " + (variable.type() == ValueType.V128 ? value : Long.toString(value.low()))));
        return text.toString();
    }
}
