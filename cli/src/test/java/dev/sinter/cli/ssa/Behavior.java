package dev.sinter.cli.ssa;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.interpret.Memory;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** All that can be seen of some calls to a program's last function, as a list of events. */
final class Behavior implements Host {
    private static final int CALLS = 5;
    private static final int FUEL = 2_000_000;
    private static final int SYMBOL_SPACING = 32;
    private static final int WATCHED_BYTES = 288;

    private final List<String> events = new ArrayList<>();
    private final Program program;

    private Behavior(Program program) {
        this.program = program;
    }

    /** Exports the globals, which are watched and so must not pass for unread. */
    static void expose(Program program) {
        for (int global = 0; global < program.globals().size(); global++) {
            program.exports().add(new Export("global " + global, ExternalType.Kind.GLOBAL, global));
        }
    }

    /** The calls share one instance, and their arguments are always the same. */
    static List<String> of(Program program, IntFunction<Body> bodies) {
        Behavior behavior = new Behavior(program);
        Interpreter interpreter = new Interpreter(FUEL);
        Instance instance = interpreter.instantiate(program, bodies, behavior);
        Callee callee = instance.function(program.functions().size() - 1);
        RandomValues values = new RandomValues(new SplittableRandom(1));
        for (int call = 0; call < CALLS; call++) {
            List<Vector> arguments = new ArrayList<>();
            Arrays.stream(callee.signature().parameters()).forEach(type -> arguments.add(values.value(type)));
            arguments.set(0, Vector.scalar(3L * call + 1));
            try {
                behavior.events.add("returns " + interpreter.call(callee, arguments));
            } catch (Trap trap) {
                behavior.events.add("traps " + trap.kind());
            }
            behavior.record(instance);
        }
        return behavior.events;
    }

    /** It records its arguments, and gives small numbers that change from call to call. */
    @Override
    public Callee resolve(ImportName name) {
        int index =
                program.functions().stream().map(Function::importName).toList().indexOf(name);
        FunctionType type = program.functionType(index);
        return new Callee.OfHost(type, arguments -> {
            events.add("calls " + name.field() + arguments);
            return IntStream.range(0, type.results().length)
                    .mapToObj(i -> Vector.scalar((events.size() + 3L * i) % 7))
                    .toList();
        });
    }

    @Override
    public long address(IndexSpace space, int index, RelocationType.Base base) {
        return SYMBOL_SPACING * (index + 1L);
    }

    private void record(Instance instance) {
        for (int global = 0; global < program.globals().size(); global++) {
            events.add("global " + global + " is " + instance.global(global).value());
        }
        Memory memory = instance.memory(0);
        StringBuilder bytes = new StringBuilder(memory.pageCount() + " pages hold");
        for (int address = 0; address < WATCHED_BYTES; address += Long.BYTES) {
            bytes.append(' ').append(Long.toHexString(memory.load(address, Long.BYTES)));
        }
        events.add(bytes.toString());
    }
}
