package dev.sinter.opt.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The multiplications agree with Java's division wherever a reciprocal's error is largest. */
class ConstantDivisionTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "I(32|64)_(DIV|REM)_[SU]")
    void quotientsAndRemaindersAreExact(Opcode opcode) {
        int type = opcode.signature().results()[0];
        SplittableRandom random = new SplittableRandom(opcode.ordinal());
        for (long divisor : divisors(type, random)) {
            Body body = division(opcode, type, divisor);
            ConstantDivision.run(body);
            boolean canTrap = divisor == 0 || (divisor == -1 && opcode.name().endsWith("S"));
            assertThat(body.opcode(body.operand(body.last(Body.ENTRY), 0)) == opcode)
                    .as("whether %s by %d stays", opcode, divisor)
                    .isEqualTo(canTrap);
            for (long dividend : canTrap ? new long[0] : dividends(type, divisor, random)) {
                if (evaluate(body, dividend) != expected(opcode, dividend, divisor)) {
                    fail("%s of %d by %d gives %d", opcode, dividend, divisor, evaluate(body, dividend));
                }
            }
        }
    }

    private static long[] divisors(int type, SplittableRandom random) {
        LongStream small = LongStream.rangeClosed(-1100, 1100);
        LongStream nearPowers = LongStream.range(0, Long.SIZE)
                .flatMap(power -> LongStream.of(1L << power, -1L << power, 3L << power, 7L << power, 19L << power))
                .flatMap(centre -> LongStream.rangeClosed(centre - 3, centre + 3));
        LongStream others = LongStream.concat(
                LongStream.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE, 6_700_417, 274_177, 1_000_000_000),
                random.longs(1000).map(bits -> bits >> (bits & 63)));
        return narrowed(type, LongStream.concat(small, LongStream.concat(nearPowers, others)));
    }

    /** The error grows with the dividend, and tells first just below a multiple of the divisor. */
    private static long[] dividends(int type, long divisor, SplittableRandom random) {
        long least = type == ValueType.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE;
        long mask = type == ValueType.I32 ? 0xffff_ffffL : -1;
        long[] ends = narrowed(type, LongStream.of(0, -1, least, ~least, divisor, -divisor, random.nextLong()));
        LongStream centres = Arrays.stream(ends)
                .flatMap(end -> LongStream.of(
                        end, end - end % divisor, end - Long.remainderUnsigned(end & mask, divisor & mask)));
        return narrowed(type, centres.flatMap(centre -> LongStream.of(centre - 1, centre, centre + 1)));
    }

    private static long[] narrowed(int type, LongStream values) {
        return values.map(value -> type == ValueType.I32 ? (int) value : value)
                .distinct()
                .toArray();
    }

    private static long expected(Opcode opcode, long a, long b) {
        return switch (opcode) {
            case I32_DIV_S, I64_DIV_S -> a / b;
            case I32_REM_S, I64_REM_S -> a % b;
            case I32_DIV_U -> Integer.divideUnsigned((int) a, (int) b);
            case I32_REM_U -> Integer.remainderUnsigned((int) a, (int) b);
            case I64_DIV_U -> Long.divideUnsigned(a, b);
            default -> Long.remainderUnsigned(a, b);
        };
    }

    private static Body division(Opcode opcode, int type, long divisor) {
        Body body = new Body(new FunctionType(new int[] {type}, new int[] {type}), 16);
        int leave = body.create(Opcode.RETURN, ValueType.VOID, 1, 0, 0);
        body.append(Body.ENTRY, leave);
        int constant = Edits.insertInteger(body, leave, type, divisor);
        body.setOperand(leave, 0, Edits.insert(body, leave, opcode, type, body.parameter(Body.ENTRY, 0), constant));
        return body;
    }

    private static long evaluate(Body body, long argument) {
        long[] values = new long[body.valueCount()];
        values[body.parameter(Body.ENTRY, 0)] = argument;
        int value = body.first(Body.ENTRY);
        for (; body.opcode(value) != Opcode.RETURN; value = body.next(value)) {
            int count = body.operandCount(value);
            values[value] = count == 0
                    ? body.immediate(value)
                    : Evaluator.scalar(
                            body.opcode(value), values[body.operand(value, 0)], values[body.operand(value, count - 1)]);
        }
        return values[body.operand(value, 0)];
    }
}
