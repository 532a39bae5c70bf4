package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.interpret.OutOfFuelException;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.opt.Level;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random nests of branches and counted loops that compare the same few values again and again, so that many tests can
 * be decided and more nearly can. Each returns a hash of the way it went.
 */
class RandomConditionsTest {
    private static final int COUNT = Integer.getInteger("sinter.random.count", 400);
    private static final long FIRST_SEED = Long.getLong("sinter.random.seed", 0);
    private static final int CALLS = 12;
    private static final long FUEL = 20_000;

    private static final int[] NUMBERS = {
        0, 1, 2, 3, 4, 7, 8, 10, 128, 255, -1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE
    };
    private static final List<String> COMPARISONS =
            List.of("eq", "ne", "ne", "lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u");
    private static final List<String> OPERATIONS =
            List.of("add", "sub", "and", "or", "xor", "shr_u", "shr_s", "shl", "mul");

    @Test
    void theWayThroughIsKept() {
        Route decided = Route.of(Level.O2);
        int finished = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            String text = new Writer(random).function();
            ParsedProgram before = Route.DIRECT.apply("random", text);
            ParsedProgram after = decided.apply("random", text);
            for (int call = 0; call < CALLS; call++) {
                List<Vector> arguments = List.of(Vector.scalar(number(random)), Vector.scalar(number(random)));
                List<Vector> expected;
                try {
                    expected = run(before, arguments, FUEL);
                } catch (OutOfFuelException _) {
                    continue;
                }
                finished++;
                assertThat(run(after, arguments, 4 * FUEL))
                        .as("-Dsinter.random.seed=%d, on %s:%n%s", seed, arguments, text)
                        .isEqualTo(expected);
            }
        }
        assertThat(finished).isGreaterThan(COUNT * CALLS / 3);
    }

    private static List<Vector> run(ParsedProgram parsed, List<Vector> arguments, long fuel) {
        Interpreter interpreter = new Interpreter(fuel);
        return interpreter.call(
                interpreter
                        .instantiate(parsed.program(), parsed::body, Host.EMPTY)
                        .function(0),
                arguments);
    }

    private static int number(SplittableRandom random) {
        return NUMBERS[random.nextInt(random.nextBoolean() ? NUMBERS.length : 8)];
    }

    private static final class Writer {
        private final SplittableRandom random;
        private final StringBuilder text = new StringBuilder("func @f(%x: i32, %y: i32) -> i32 {\n");
        private List<String> values = List.of("%x", "%y");
        private String hash = "%x";
        private int names;

        Writer(SplittableRandom random) {
            this.random = random;
        }

        String function() {
            statements(3);
            return text + "  return " + hash + "\n}\n";
        }

        private void statements(int depth) {
            for (int count = random.nextInt(1, 4); count > 0; count--) {
                switch (random.nextInt(depth == 0 ? 3 : 8)) {
                    case 0 -> remember(emit(pick(OPERATIONS), value(), operand()));
                    case 1, 2 -> mix(condition());
                    case 3, 4 -> loop(depth - 1);
                    default -> choice(depth - 1);
                }
            }
        }

        private void choice(int depth) {
            List<String> arms = List.of(label(), label());
            String join = label();
            String form = random.nextInt(5) == 0 ? "switch %s, 0 | 2 => %s, 1 | default => %s" : "branch %s, %s, %s";
            line(form.formatted(form.startsWith("switch") ? value() : condition(), arms.get(0), arms.get(1)));
            List<String> outerValues = values;
            String outerHash = hash;
            for (String arm : arms) {
                line(arm + ":");
                mix(constant(names));
                statements(depth);
                line("jump %s(%s, %s)".formatted(join, operand(), hash));
                values = outerValues;
                hash = outerHash;
            }
            enter(join);
        }

        /** A loop that tests its counter first, or else last and perhaps also before it begins. */
        private void loop(int depth) {
            String header = label();
            String inside = label();
            String exit = label();
            String start = random.nextBoolean() ? constant(random.nextInt(2)) : operand();
            String limit = operand();
            String comparison = pick(random.nextBoolean() ? List.of("ne", "lt_u", "lt_s") : COMPARISONS);
            String guard = random.nextBoolean() ? constant(1) : emit(pick(COMPARISONS), start, limit);
            line("branch %s, %s(%s, %s), %s(%3$s, %4$s)".formatted(guard, header, start, hash, exit));
            List<String> outerValues = values;
            String counter = enter(header);
            boolean testsFirst = random.nextInt(3) == 0;
            line("branch %s, %s, %s(%s, %s)"
                    .formatted(
                            testsFirst ? emit(comparison, counter, limit) : constant(1), inside, exit, counter, hash));
            line(inside + ":");
            mix(emit(pick(COMPARISONS), counter, limit));
            statements(depth);
            String next = emit("add", counter, constant(pick(List.of(1, 1, 1, 2, 4, -1))));
            String goesOn = testsFirst ? constant(1) : emit(comparison, next, limit);
            line("branch %s, %s(%s, %s), %s(%3$s, %4$s)".formatted(goesOn, header, next, hash, exit));
            values = outerValues;
            enter(exit);
        }

        private String enter(String block) {
            String value = "%v" + names++;
            hash = "%v" + names++;
            line("%s(%s: i32, %s: i32):".formatted(block, value, hash));
            return remember(value);
        }

        private String condition() {
            return switch (random.nextInt(10)) {
                case 0 -> value();
                case 1 -> emit("eqz", condition());
                case 2 -> emit(random.nextBoolean() ? "and" : "or", condition(), condition());
                case 3 -> remember(emit(pick(COMPARISONS), value(), operand()));
                default -> emit(pick(COMPARISONS), value(), operand());
            };
        }

        private void mix(String value) {
            hash = emit("add", emit("mul", hash, constant(31)), value);
        }

        private String remember(String value) {
            values = Stream.concat(values.stream(), Stream.of(value)).toList();
            return value;
        }

        private String value() {
            return pick(random.nextBoolean() ? values : values.subList(values.size() - 2, values.size()));
        }

        private String operand() {
            return random.nextBoolean() ? value() : constant(number(random));
        }

        private String constant(int number) {
            return emit("const", Integer.toString(number));
        }

        private String emit(String operation, String... operands) {
            String name = "%v" + names++;
            line(name + " = i32." + operation + " " + String.join(", ", operands));
            return name;
        }

        private String label() {
            return "b" + names++;
        }

        private void line(String line) {
            text.append(line.endsWith(":") ? "" : "  ").append(line).append('\n');
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
