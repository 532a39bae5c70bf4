package dev.sinter.opt.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The prover vouches for the analyses as written. This holds their bytecode, and the relations, to the evaluator. */
class FactTableTest {
    private static final int SAMPLES = 300;

    private static final List<Opcode> ON_INTEGERS = Arrays.stream(Opcode.values())
            .filter(opcode -> Evaluator.defines(opcode) && opcode.signature() != null && !opcode.has(Traits.CONSTANT))
            .filter(opcode -> Arrays.stream(opcode.signature().parameters()).allMatch(FactTable::describes))
            .filter(opcode -> FactTable.describes(opcode.signature().results()[0]))
            .toList();

    private static final List<Opcode> COMPARISONS = ON_INTEGERS.stream()
            .filter(opcode -> Relations.of(opcode) != Relations.ANY)
            .toList();

    private final SplittableRandom random = new SplittableRandom(1);
    private final FactTable table = new FactTable();

    @Test
    void aResultSatisfiesItsFacts() {
        for (Opcode opcode : ON_INTEGERS) {
            int[] types = opcode.signature().parameters();
            int last = types[types.length - 1];
            for (int i = 0; i < SAMPLES; i++) {
                long a = any(types[0]);
                long b = any(last);
                int type = opcode.signature().results()[0];
                int row = table.result(opcode, type, 0, around(types[0], a), around(last, b), 0);
                try {
                    assertHolds(row, Evaluator.scalar(opcode, a, b), opcode + " " + a + ", " + b);
                } catch (Trap _) {
                    assertThat(opcode.isPure()).isFalse();
                }
            }
        }
    }

    @Test
    void anOperandSatisfiesWhatItsComparisonShows() {
        for (Opcode opcode : COMPARISONS) {
            int type = opcode.signature().parameters()[0];
            for (int i = 0; i < SAMPLES; i++) {
                long a = any(type);
                long b = any(type);
                int relation = Relations.of(opcode);
                int row = around(type, a);
                int holds = Evaluator.scalar(opcode, a, b) != 0 ? relation : Relations.negated(relation);
                table.assume(type, row, Relations.comparison(holds, type), around(type, b));
                table.reduce(type, row);
                assertHolds(row, a, opcode + " " + a + ", " + b);
            }
        }
    }

    @Test
    void bitsThatAreNotDemandedDoNotMatter() {
        int changed = 0;
        for (Opcode opcode : ON_INTEGERS.stream().filter(Opcode::isPure).toList()) {
            int[] types = opcode.signature().parameters();
            for (int i = 0; i < SAMPLES; i++) {
                int side = random.nextInt(types.length);
                long[] operands = {any(types[0]), any(types[types.length - 1])};
                long need = any(opcode.signature().results()[0]);
                long before = Evaluator.scalar(opcode, operands[0], operands[1]);
                boolean isOtherConstant = types.length == 2 && random.nextBoolean();
                long free = ~FactTable.TRANSFERS.demand(
                        types[side], opcode.ordinal(), side, need, isOtherConstant, operands[1 - side]);
                operands[side] ^= free & wrapped(types[side], random.nextLong());
                changed += free == 0 ? 0 : 1;
                assertThat(Evaluator.scalar(opcode, operands[0], operands[1]) & need)
                        .as("%s", opcode)
                        .isEqualTo(before & need);
            }
        }
        assertThat(changed).isGreaterThan(10 * SAMPLES);
    }

    @Test
    void relationsMirrorAndChain() {
        long[] values = {Integer.MIN_VALUE, -2, -1, 0, 1, Integer.MAX_VALUE};
        for (long x : values) {
            for (long y : values) {
                for (int first : relationsOf(x, y)) {
                    assertThat(relationsOf(y, x)).contains(Relations.mirrored(first));
                    for (long z : values) {
                        int actual = relationsOf(x, z).stream().reduce(Relations.ANY, (a, b) -> a & b);
                        assertThat(Integer.bitCount(actual)).isOne();
                        assertThat(relationsOf(y, z))
                                .allMatch(second -> Relations.implies(actual, Relations.chained(first, second)));
                    }
                }
            }
        }
    }

    private static List<Integer> relationsOf(long x, long y) {
        return COMPARISONS.stream()
                .filter(opcode -> Evaluator.scalar(opcode, x, y) != 0)
                .map(Relations::of)
                .distinct()
                .toList();
    }

    private void assertHolds(int row, long value, String description) {
        boolean holds = (value & get(row, "zeros")) == 0
                && (~value & get(row, "ones")) == 0
                && Long.compareUnsigned(get(row, "umin"), value) <= 0
                && Long.compareUnsigned(get(row, "umax"), value) >= 0
                && get(row, "smin") <= value
                && get(row, "smax") >= value;
        assertThat(holds).as(description).isTrue();
    }

    private long get(int row, String component) {
        return table.get(row, FactTable.COMPONENTS.indexOf(component));
    }

    /** Facts that admit the value and perhaps others. */
    private int around(int type, long value) {
        int row = table.exactly(type, value);
        for (int others = random.nextInt(3); others > 0; others--) {
            int other = table.exactly(
                    type, random.nextBoolean() ? any(type) : wrapped(type, value + random.nextInt(-9, 9)));
            if (random.nextInt(4) == 0) {
                table.widen(type, row, other);
            } else {
                table.meet(type, row, other);
            }
        }
        return row;
    }

    private long any(int type) {
        long bits = switch (random.nextInt(3)) {
            case 0 -> random.nextInt(-3, 70);
            case 1 -> (1L << random.nextInt(Long.SIZE)) + random.nextInt(-2, 2);
            default -> random.nextLong() >> random.nextInt(Long.SIZE);
        };
        return wrapped(type, bits);
    }

    private static long wrapped(int type, long bits) {
        return type == ValueType.I32 ? (int) bits : bits;
    }
}
