package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sinter.ir.interpret.OutOfFuelException;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.text.Printer;
import dev.sinter.opt.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random bodies behave the same after every level's passes and lowering. A failure is reduced before it is shown. */
class RandomBodiesTest {
    private static final int COUNT = Integer.getInteger("sinter.random.count", 150);
    private static final long FIRST_SEED = Long.getLong("sinter.random.seed", 0);

    @ParameterizedTest
    @EnumSource(Level.class)
    void behaviorIsKept(Level level) {
        Route route = Route.of(level);
        for (int i = 0; i < COUNT; i++) {
            // Each level has programs of its own.
            long seed = (FIRST_SEED + i) * Level.values().length + level.ordinal();
            check(RandomProgram.generate(seed), route, FIRST_SEED + i);
        }
    }

    @Test
    void behaviorIsKeptOnTheWayToAProcessor() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            check(RandomProgram.generate(~seed), Route.toProcessor(Level.O3), seed);
        }
    }

    /** Random code seldom repeats itself, so the passes that merge code get programs of their own. */
    @Test
    void nearCopiesKeepTheirDifferences() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            String text = Twins.of(RandomProgram.generate(seed), seed);
            if (ends(text)) {
                check(text, Route.of(Level.OZ), seed);
            }
        }
    }

    /** A change may have removed a loop's exit. */
    private static boolean ends(String text) {
        try {
            behavior(text, Route.DIRECT);
            return true;
        } catch (OutOfFuelException _) {
            return false;
        }
    }

    private static void check(String text, Route route, long seed) {
        if (difference(text, route).isPresent()) {
            String reduced = Reducer.reduce(text, candidate -> stillFails(candidate, route));
            String cause = difference(reduced, route).orElseThrow();
            fail("-Dsinter.random.seed=%d, %s: %s%n%s", seed, route, cause, reduced);
        }
    }

    private static boolean stillFails(String text, Route route) {
        try {
            return difference(text, route).isPresent();
        } catch (OutOfFuelException _) {
            // The edit removed a loop's exit.
            return false;
        }
    }

    private static Optional<String> difference(String text, Route route) {
        List<String> expected = behavior(text, Route.DIRECT);
        try {
            List<String> actual = behavior(text, route);
            return IntStream.range(0, Math.min(expected.size(), actual.size()))
                    .filter(i -> !actual.get(i).equals(expected.get(i)))
                    .mapToObj(i -> "event " + i + " is '" + actual.get(i) + "', not '" + expected.get(i) + "'")
                    .findFirst();
        } catch (RuntimeException crash) {
            return Optional.of(
                    crash + " at " + Stream.of(crash.getStackTrace()).limit(4).toList());
        }
    }

    private static List<String> behavior(String text, Route route) {
        ParsedProgram parsed = Parser.parse("random", text);
        Behavior.expose(parsed.program());
        route.apply(parsed);
        return Behavior.of(parsed.program(), parsed::body);
    }

    @Test
    void programsPrintAsTheyWereReadAndAreVaried() {
        int irreducible = 0;
        List<String> events = new ArrayList<>();
        for (int seed = 0; seed < 100; seed++) {
            String text = RandomProgram.generate(seed);
            ParsedProgram parsed = Parser.parse("random", text);
            assertThat(new Printer(parsed.program()).program(parsed::body)).isEqualTo(text);
            irreducible += parsed.bodies().values().stream()
                            .allMatch(body -> body.flow().dominators().isReducible())
                    ? 0
                    : 1;
            events.addAll(behavior(text, Route.DIRECT));
        }
        assertThat(irreducible).isGreaterThan(4);
        assertThat(events).filteredOn(event -> event.startsWith("returns")).hasSizeGreaterThan(300);
        assertThat(events).filteredOn(event -> event.startsWith("traps")).hasSizeGreaterThan(20);
    }

    @Test
    void theReducerKeepsOnlyWhatAFailureNeeds() {
        Predicate<String> stores =
                candidate -> candidate.substring(candidate.indexOf("@random")).contains(".store");
        String text = IntStream.range(0, 100)
                .mapToObj(RandomProgram::generate)
                .filter(stores)
                .findFirst()
                .orElseThrow();
        String reduced = Reducer.reduce(text, stores);
        assertThat(reduced).matches(stores);
        assertThat(reduced.substring(reduced.indexOf("@random"))).doesNotContain(" = ", "branch", "switch");
    }
}
