package dev.sinter.x64.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.Programs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In random trees of calls and tail calls, each probe sees the stack that it has in the input, whatever is inlined. */
class OriginsTest {
    private static final int FUNCTIONS = 9;
    private static final int PROBE = 0;

    @ParameterizedTest
    @EnumSource(names = {"O2", "O3", "OZ"})
    void inliningKeepsTheCallStack(Level level) {
        int absorbed = 0;
        for (int seed = 0; seed < 150; seed++) {
            String text = generate(new SplittableRandom(seed));
            Walk optimised = new Walk(text, level);
            assertThat(optimised.stacks).as(text).isNotEmpty().isEqualTo(new Walk(text, Level.O0).stacks);
            absorbed += FUNCTIONS + 1 - optimised.program.functions().size();
        }
        assertThat(absorbed).isGreaterThan(150);
    }

    /** The number of probes varies, so that some functions are twins and some too large to inline at first. */
    private static String generate(SplittableRandom random) {
        StringBuilder text = new StringBuilder("func @probe(i32) import \"host\" \"probe\"\n");
        for (int function = 1; function <= FUNCTIONS; function++) {
            text.append("func @f%d(%%x: i32) {\n".formatted(function));
            text.append("  call @probe(%x)\n".repeat(random.nextInt(4) == 0 ? random.nextInt(1, 20) : 1));
            for (int calls = random.nextInt(3); calls > 0; calls--) {
                text.append("  call @%s(%%x)\n".formatted(callee(function, random)));
            }
            text.append(
                    random.nextInt(3) == 0
                            ? "  return_call @%s(%%x)\n}\n".formatted(callee(function, random))
                            : "  return\n}\n");
        }
        return text.toString();
    }

    private static String callee(int caller, SplittableRandom random) {
        int callee = random.nextInt(caller);
        return callee == PROBE ? "probe" : "f" + callee;
    }

    /** Follows the calls of a prepared program from its last function. */
    private static final class Walk {
        final List<List<String>> stacks = new ArrayList<>();
        final Program program;
        private final FrontEnd front;

        Walk(String text, Level level) {
            ParsedProgram parsed = Parser.parse("calls", text);
            program = parsed.program();
            WasmCodec codec = new WasmCodec(program);
            parsed.bodies()
                    .forEach((index, body) -> program.functions().get(index).setCode(codec.lower(body)));
            program.exports().add(new Export("main", ExternalType.Kind.FUNCTION, FUNCTIONS));

            front = FrontEnd.optimise(program, Programs.settings(level, Bounds.GUARD, false), new HashMap<>());
            enter(program.exports().getFirst().index(), List.of());
        }

        private void enter(int function, List<String> callers) {
            if (function == PROBE) {
                stacks.add(callers);
                return;
            }
            Body body = front.newPreparer().prepare(function, new StringBuilder());
            assertThat(body.flow().order()).hasSize(1);
            for (int value = body.first(Body.ENTRY); value != Body.NONE; value = body.next(value)) {
                if (body.opcode(value) == Opcode.CALL) {
                    List<String> stack = new ArrayList<>();
                    front.origins().of(function, body.location(value)).forEach(frame -> stack.add(frame.function()));
                    stack.addAll(callers);
                    enter((int) body.immediate(value), stack);
                } else if (body.opcode(value) == Opcode.RETURN_CALL) {
                    enter((int) body.immediate(value), callers);
                }
            }
        }
    }
}
