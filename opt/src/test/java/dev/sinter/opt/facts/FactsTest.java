package dev.sinter.opt.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Parser;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactsTest {
    @ParameterizedTest
    @CsvSource({
        "0,  1, lt_u, 10,  unsigned=0..9",
        "0,  1, lt_s, 10,  unsigned=0..9",
        "0,  1, ne,   999, unsigned=0..998",
        "0,  8, ne,   80,  unsigned=0..72",
        "99, -1, ne,  0,   unsigned=1..99",
        "9, -1, ge_s, -5,  signed=-5..9",
        // This counter steps over its end, and goes round.
        "0,  2, ne,   9,   unsigned=0..4294967294",
    })
    void aCounterStaysWithinItsLoopsBounds(int start, int step, String comparison, int end, String range) {
        Body body = parse("""
                func @f() {
                  %%start = i32.const %d
                  %%step = i32.const %d
                  %%end = i32.const %d
                  jump loop(%%start)
                loop(%%i: i32):
                  %%next = i32.add %%i, %%step
                  %%more = i32.%s %%next, %%end
                  branch %%more, loop(%%next), done
                done:
                  return
                }
                """.formatted(start, step, end, comparison));
        int counter = body.parameter(body.successor(Body.ENTRY, 0), 0);
        assertThat(new FactNotes(body).note(counter).split(" ")).contains(range);
    }

    @Test
    void aLongChainNeedsNoDeepStack() {
        int length = 50_000;
        StringBuilder text = new StringBuilder("func @f() -> i32 {\n%one = i32.const 1\n%v0 = i32.const 0\n");
        for (int i = 0; i < length; i++) {
            text.append("%v" + (i + 1) + " = i32.add %v" + i + ", %one\n");
        }
        Body body = parse(text + "return %v" + length + "\n}\n");
        Facts facts = Facts.of(body);
        int row = facts.row(body.operand(body.last(Body.ENTRY), 0));
        assertThat(facts.table().isExact(row)).isTrue();
        assertThat(facts.table().umin(row)).isEqualTo(length);
    }

    /** The 1 moves on by one parameter each time round, for more rounds than the analysis will wait. */
    @Test
    void aCycleThatSettlesLateIsNotTakenForSettled() {
        int count = 100;
        String parameters =
                IntStream.range(0, count).mapToObj(i -> "%p" + i + ": i32").collect(Collectors.joining(", "));
        String rotated =
                IntStream.range(0, count).mapToObj(i -> "%p" + (i + 1) % count).collect(Collectors.joining(", "));
        Body body = parse("func @f() {\n%zero = i32.const 0\n%one = i32.const 1\njump loop("
                + "%zero, ".repeat(count - 1) + "%one)\nloop(" + parameters + "):\njump loop(" + rotated + ")\n}\n");
        Facts facts = Facts.of(body);
        for (int i = 0; i < count; i++) {
            assertThat(facts.table().umax(facts.row(body.parameter(body.successor(Body.ENTRY, 0), i))))
                    .isNotZero();
        }
    }

    private static Body parse(String text) {
        return Objects.requireNonNull(Parser.parse("test", text).body(0));
    }
}
