package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.interpret.External;
import dev.sinter.ir.interpret.Global;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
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
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs one of the specification's scripts in the interpreter, but for the modules that SSA does not cover. */
final class ScriptRunner {
    private static final long FUEL = 100_000_000;
    private static final String LATEST = "";
    private static final Set<Feature> UNCOVERED =
            Set.of(Feature.EXCEPTIONS, Feature.GARBAGE_COLLECTION, Feature.RELAXED_SIMD);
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

    private final SpecScript script;
    private final Route route;
    private final Interpreter interpreter = new Interpreter(FUEL);
    private final Map<String, External> spectest = new HashMap<>();

    /** Instances by the script's names for them, and by the names that imports use; null for those left out. */
    private final Map<String, Instance> named = new HashMap<>();

    private final Map<String, Instance> registered = new HashMap<>();
    private int assertions;

    private ScriptRunner(SpecScript script, Route route) {
        this.script = script;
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

    /** How many assertions ran. */
    static int run(SpecScript script, Route route) {
        ScriptRunner runner = new ScriptRunner(script, route);
        for (JsonObject command : script.commands()) {
            try {
                runner.run(command);
            } catch (IOException | RuntimeException | AssertionError failure) {
                throw new AssertionError(script + ".wast:" + command.get("line") + ": " + failure, failure);
            }
        }
        return runner.assertions;
    }

    private void run(JsonObject command) throws IOException {
        switch (text(command, "type")) {
            case "module" -> {
                Supplier<Instance> module = load(command);
                named.put(LATEST, module == null ? null : module.get());
                named.put(text(command, "name"), named.get(LATEST));
            }
            case "register" -> registered.put(text(command, "as"), named.get(text(command, "name")));
            case "assert_unlinkable" -> assertFails(InputException.class, load(command), command);
            case "assert_uninstantiable" -> assertFails(Trap.class, load(command), command);
            case "assert_trap", "assert_exhaustion" -> assertFails(Trap.class, action(command), command);
            case "assert_return", "action" -> perform(action(command), command);
            case "module_instance" -> named.put(LATEST, null);
            case "assert_invalid", "assert_malformed", "assert_exception", "module_definition" -> {}
            default -> throw new IllegalArgumentException("unknown command " + command);
        }
    }

    private void assertFails(Class<? extends RuntimeException> kind, Supplier<?> action, JsonObject command) {
        if (action != null) {
            String cause = text(command, "text").replaceAll(" \\d+$", "");
            assertThatExceptionOfType(kind).isThrownBy(action::get).withMessageStartingWith(cause);
            assertions++;
        }
    }

    private void perform(Supplier<List<Vector>> action, JsonObject command) {
        if (action != null) {
            List<Vector> actual = action.get();
            if (text(command, "type").equals("action")) {
                return;
            }
            List<JsonObject> expected = objects(command, "expected");
            boolean matches = actual.size() == expected.size()
                    && IntStream.range(0, actual.size())
                            .allMatch(i -> ScriptValues.matches(expected.get(i), actual.get(i)));
            assertThat(matches).as("%s match %s", actual, expected).isTrue();
            assertions++;
        }
    }

    /** What a command does, or null if its module was left out. */
    private Supplier<List<Vector>> action(JsonObject command) {
        JsonObject action = command.getAsJsonObject("action");
        Instance instance = named.get(text(action, "module"));
        if (instance == null) {
            return null;
        }
        External export = instance.export(text(action, "field"));
        if (export instanceof Global global) {
            return () -> List.of(global.value());
        }
        return () -> interpreter.call(
                (Callee) export,
                objects(action, "args").stream().map(ScriptValues::parse).toList());
    }

    /** What instantiates a command's module, or null if it is left out. */
    private Supplier<Instance> load(JsonObject command) throws IOException {
        Path path = script.json().resolveSibling(text(command, "filename"));
        Source source = new Source(path.toString(), Files.readAllBytes(path));
        WasmModule module = ModuleReader.read(source);
        Set<Feature> features = ModuleValidator.validate(module, source);
        boolean needsLeftOut = module.imports().stream()
                .anyMatch(wanted -> registered.containsKey(wanted.module()) && registered.get(wanted.module()) == null);
        if (needsLeftOut || !Collections.disjoint(features, UNCOVERED)) {
            return null;
        }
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

    private static String text(JsonObject object, String member) {
        return object.has(member) ? object.get(member).getAsString() : "";
    }

    private static List<JsonObject> objects(JsonObject object, String member) {
        return object.getAsJsonArray(member).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }
}
