package dev.sinter.x64.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.interpret.Memory;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random accesses near the ends of a memory do the same with checks as the interpreter does without. The checks get
 * another cause of trap, so that an access which is reached out of bounds shows.
 */
class RandomChecksTest {
    private static final int PAGE = MemoryType.PAGE_SIZE;
    private static final Trap.Kind MARK = Trap.Kind.TABLE_BOUNDS;

    /** What a run leaves behind. */
    private record Outcome(String end, Vector global, int pages, List<Long> edges) {}

    @ParameterizedTest
    @EnumSource(names = {"O1", "O2"})
    void checksTrapExactlyWhereAccessesWould(Level level) {
        int traps = 0;
        int runs = 0;
        for (int seed = 0; seed < Integer.getInteger("sinter.random.count", 600); seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            String text = new RandomAccesses(random).write();
            ParsedProgram plain = Parser.parse("plain", text);
            ParsedProgram checked = withMarkedChecks(text, level);
            for (int i = 0; i < 12; i++, runs++) {
                List<Vector> arguments = List.of(address(random), address(random), Vector.scalar(random.nextInt(64)));
                Outcome expected = run(plain, arguments, Trap.Kind.MEMORY_BOUNDS);
                assertThat(run(checked, arguments, MARK))
                        .as("%s%s", text, arguments)
                        .isEqualTo(expected);
                traps += expected.end().equals("outside") ? 1 : 0;
            }
        }
        assertThat(traps).isBetween(runs / 4, runs * 3 / 4);
    }

    private static ParsedProgram withMarkedChecks(String text, Level level) {
        ParsedProgram parsed = Parser.parse("checked", text);
        Body body = Objects.requireNonNull(parsed.body(0));
        new BoundsChecks(parsed.program(), Programs.settings(level, Bounds.EXPLICIT, false)).insert(body);
        Verifier.verify(body, parsed.program());
        for (int value = 0; value < body.valueCount(); value++) {
            if (body.opcode(value) == Opcode.TRAP_IF) {
                body.setImmediates(value, MARK.ordinal(), 0);
            }
        }
        return parsed;
    }

    private static Vector address(SplittableRandom random) {
        return Vector.scalar(random.nextInt(3) == 0 ? random.nextInt(-4, 40) : PAGE - random.nextInt(-2, 70));
    }

    private static Outcome run(ParsedProgram parsed, List<Vector> arguments, Trap.Kind outside) {
        Interpreter interpreter = new Interpreter(100_000);
        Instance instance = interpreter.instantiate(parsed.program(), parsed::body, Host.EMPTY);
        String end;
        try {
            end = interpreter.call(instance.function(0), arguments).toString();
        } catch (Trap trap) {
            end = trap.kind() == outside ? "outside" : trap.kind().text();
        }
        Memory memory = instance.memory(0);
        List<Long> edges = new ArrayList<>();
        for (int address = 0; address < 192; address += Long.BYTES) {
            edges.add(memory.load(address, Long.BYTES));
            edges.add(memory.load(PAGE - Long.BYTES - address, Long.BYTES));
        }
        return new Outcome(end, instance.global(0).value(), memory.pageCount(), edges);
    }
}
