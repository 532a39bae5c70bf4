package dev.sinter.cli.ssa;

import dev.sinter.cli.spec.ScriptEngine;
import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.interpret.External;
import dev.sinter.ir.interpret.Global;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.interpret.Thrown;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Parser;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.WasmModule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs a script's modules in the interpreter, after their bodies have taken a route. */
public final class InterpretedScripts implements ScriptEngine<Instance> {
    private static final long FUEL = 100_000_000;
    private static final String SPECTEST = """
            memory @memory: min=1 max=2
            table @table: funcref min=10 max=20
            table @table64: funcref i64 min=10 max=20
            global @global_i32: i32 = (i32.const 666)
            global @global_i64: i64 = (i64.const 666)
            global @global_f32: f32 = (f32.const 666.6)
            global @global_f64: f64 = (f64.const 666.6)
            func @print()
            func @print_i32(i32)
            func @print_i64(i64)
            func @print_f32(f32)
            func @print_f64(f64)
            func @print_i32_f32(i32, f32)
            func @print_f64_f64(f64, f64)
            """;

    private final Route route;
    private final Interpreter interpreter;
    private final Map<String, External> spectest = new HashMap<>();
    private final Map<String, Instance> registered = new HashMap<>();

    /** With the bodies as they are lifted, and a watcher of calls. */
    public static InterpretedScripts watching(Consumer<Callee> watcher) {
        return new InterpretedScripts(Route.DIRECT, watcher);
    }

    InterpretedScripts(Route route) {
        this(route, _ -> {});
    }

    private InterpretedScripts(Route route, Consumer<Callee> watcher) {
        this.interpreter = new Interpreter(FUEL, watcher);
        this.route = route;
        Program host = Parser.parse("spectest", SPECTEST).program();
        Instance instance = interpreter.instantiate(host, _ -> null, Host.EMPTY);
        offer(host, IndexSpace.MEMORY, instance::memory);
        offer(host, IndexSpace.TABLE, instance::table);
        offer(host, IndexSpace.GLOBAL, instance::global);
        offer(host, IndexSpace.FUNCTION, index -> new Callee.OfHost(host.functionType(index), _ -> List.of()));
    }

    private void offer(Program host, IndexSpace space, IntFunction<External> members) {
        IntStream.range(0, space.size(host))
                .forEach(index -> spectest.put(space.nameOf(host, index), members.apply(index)));
    }

    @Override
    public Supplier<Instance> load(Source source, WasmModule module, Set<Feature> features) {
        Program program = ModuleImporter.toProgram(module, features);
        Body[] bodies = new Body[program.functions().size()];
        for (int index = 0; index < bodies.length; index++) {
            Code code = program.functions().get(index).code();
            if (code != null) {
                bodies[index] = route.apply(new WasmCodec(program).lift(program.functionType(index), code), program);
            }
        }
        return () -> interpreter.instantiate(program, index -> bodies[index], this::resolve);
    }

    private External resolve(ImportName name) {
        if (name.module().equals("spectest")) {
            return spectest.get(name.field());
        }
        return registered.containsKey(name.module())
                ? registered.get(name.module()).export(name.field())
                : null;
    }

    @Override
    public void register(String name, Instance instance) {
        registered.put(name, instance);
    }

    @Override
    public List<Vector> perform(Instance instance, String export, List<Vector> arguments) {
        External external = instance.export(export);
        return external instanceof Global global
                ? List.of(global.value())
                : interpreter.call((Callee) external, arguments);
    }

    @Override
    public Class<Thrown> exception() {
        return Thrown.class;
    }

    @Override
    public Class<Trap> trap() {
        return Trap.class;
    }

    @Override
    public Class<InputException> linkFailure() {
        return InputException.class;
    }
}
