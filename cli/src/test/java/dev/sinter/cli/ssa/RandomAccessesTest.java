package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs with the conventions of linked objects behave the same after the passes that rely on those. */
class RandomAccessesTest {
    /** Where the pointers from outside point, unless they are near the end of memory. */
    static final int HEAP = 40_000;

    private static final int COUNT = Integer.getInteger("sinter.random.count", 150);
    private static final long FIRST_SEED = Long.getLong("sinter.random.seed", 0);
    private static final long FUEL = 50_000_000;
    private static final int[][] POINTERS = {
        {HEAP, HEAP + 16}, {HEAP, HEAP}, {HEAP + 4, HEAP}, {HEAP + 1, 65_528}, {65_532, HEAP + 3}
    };

    /** Two rounds, since the passes must also hold on their own output. */
    @ParameterizedTest
    @EnumSource(names = {"O2", "OZ"})
    void behaviorIsKept(Level level) {
        Route route = Route.of(level);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            String text = RandomAccesses.generate(2 * seed + (level == Level.O2 ? 0 : 1));
            assertThat(behavior(route.apply(route.apply("random", text))))
                    .as("-Dsinter.random.seed=%d%n%s", seed, text)
                    .isEqualTo(behavior(Parser.parse("random", text)));
        }
    }

    /** The optimiser itself also inlines, and so moves slots between functions before they get their frames. */
    @ParameterizedTest
    @EnumSource
    void behaviorIsKeptByTheOptimiser(Level level) {
        WholeProgram optimiser = new WholeProgram(level, Optimizer.passNames(), List.of("@f3", "@observe"));
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT / 3; seed++) {
            String text = RandomAccesses.generate(Level.values().length * seed + level.ordinal());
            assertThat(behavior(optimiser.apply("random", text)))
                    .as("-Dsinter.random.seed=%d%n%s", seed, text)
                    .isEqualTo(behavior(Parser.parse("random", text)));
        }
    }

    @Test
    void someCallsTrapAndMostDoNot() {
        List<String> events = LongStream.range(0, 30)
                .mapToObj(seed -> behavior(Parser.parse("random", RandomAccesses.generate(seed))))
                .flatMap(List::stream)
                .toList();
        assertThat(events).filteredOn(event -> event.startsWith("traps")).hasSizeBetween(10, 90);
    }

    private static List<String> behavior(ParsedProgram parsed) {
        Interpreter interpreter = new Interpreter(FUEL);
        Instance instance = SymbolLayout.instantiate(interpreter, parsed);
        List<String> names =
                parsed.program().functions().stream().map(Function::name).toList();
        List<String> events = new ArrayList<>();
        for (int[] pointers : POINTERS) {
            List<Vector> arguments =
                    List.of(Vector.scalar(pointers[0]), Vector.scalar(pointers[1]), Vector.scalar(events.size()));
            try {
                events.add("returns " + interpreter.call(instance.function(names.indexOf("f3")), arguments));
            } catch (Trap trap) {
                events.add("traps " + trap.kind());
            }
            events.add("leaves " + interpreter.call(instance.function(names.indexOf("observe")), List.of()));
        }
        return events;
    }
}
