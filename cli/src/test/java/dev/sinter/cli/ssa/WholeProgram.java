package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The way through the optimiser itself, for tests of what it does between functions.
 *
 * @param exports the names of the functions that the host can call
 */
record WholeProgram(Level level, List<String> passes, List<String> exports) {
    ParsedProgram apply(String file, String text) {
        return apply(file, text, -1);
    }

    /** The function that is lowered after {@code loweringsBeforeFailure} others turns out to be too large. */
    ParsedProgram apply(String file, String text, int loweringsBeforeFailure) {
        ParsedProgram parsed = Parser.parse(file, text);
        Program program = parsed.program();
        WasmCodec codec = new WasmCodec(program);
        parsed.bodies().forEach((index, body) -> {
            Function function = program.functions().get(index);
            function.setCode(codec.lower(body));
            if (exports.contains("@" + function.name())) {
                program.exports().add(new Export(function.name(), ExternalType.Kind.FUNCTION, index));
            }
        });
        assertThat(program.exports()).hasSameSizeAs(exports);
        assertThat(Optimizer.passNames()).containsAll(passes);

        Set<String> skipped = new HashSet<>(Optimizer.passNames());
        passes.forEach(skipped::remove);
        BodyCodec failing = failingOnce(codec, new AtomicInteger(loweringsBeforeFailure));
        Optimizer.run(
                program, () -> failing, new Options(level, 1, RuleBook.standard(), skipped, Set.of(), true, _ -> {}));

        Map<Integer, Body> bodies = new TreeMap<>();
        for (int index = 0; index < program.functions().size(); index++) {
            Code code = program.functions().get(index).code();
            if (code != null) {
                bodies.put(index, codec.lift(program.functionType(index), code));
            }
        }
        return new ParsedProgram(program, bodies);
    }

    private static BodyCodec failingOnce(BodyCodec codec, AtomicInteger countdown) {
        InvocationHandler handler = (_, method, arguments) -> {
            if (method.getName().equals("lower") && countdown.getAndDecrement() == 0) {
                throw new Budget.Exhausted();
            }
            return method.invoke(codec, arguments);
        };
        return (BodyCodec)
                Proxy.newProxyInstance(BodyCodec.class.getClassLoader(), new Class<?>[] {BodyCodec.class}, handler);
    }
}
