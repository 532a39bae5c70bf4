package dev.sinter.cli.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs one of the specification's scripts, but for the modules that not every engine covers. */
public final class ScriptRunner<I> {
    public static final Set<Feature> UNCOVERED = Set.of(Feature.GARBAGE_COLLECTION);

    private static final String LATEST = "";

    /**
     * What came of a script.
     *
     * @param leftOut the modules that use an uncovered feature, or import from one that does
     * @param reasons those features
     */
    public record Tally(int assertions, int modules, List<Source> leftOut, Set<Feature> reasons) {}

    private final SpecScript script;
    private final ScriptEngine<I> engine;

    /** A definition claims only to be valid, and may be past any engine's limits, so it is loaded for an instance. */
    private final Map<String, JsonObject> definitions = new HashMap<>();

    /** By the script's names for them; null for those left out. */
    private final Map<String, I> instances = new HashMap<>();

    /** The names under which modules that were left out have been registered. */
    private final Set<String> missing = new HashSet<>();

    private final List<Source> leftOut = new ArrayList<>();
    private final Set<Feature> reasons = EnumSet.noneOf(Feature.class);
    private int assertions;
    private int modules;

    private ScriptRunner(SpecScript script, ScriptEngine<I> engine) {
        this.script = script;
        this.engine = engine;
    }

    /** Stops at the first command that fails, with an {@link AssertionError} that gives its line. */
    public static Tally run(SpecScript script, ScriptEngine<?> engine) {
        ScriptRunner<?> runner = new ScriptRunner<>(script, engine);
        for (JsonObject command : script.commands()) {
            try {
                runner.run(command);
            } catch (IOException | RuntimeException | AssertionError failure) {
                throw new AssertionError(script + ".wast:" + command.get("line") + ": " + failure, failure);
            }
        }
        return new Tally(runner.assertions, runner.modules, runner.leftOut, runner.reasons);
    }

    private void run(JsonObject command) throws IOException {
        switch (text(command, "type")) {
            case "module" -> instantiate(load(command), text(command, "name"));
            case "module_definition" -> definitions.put(text(command, "name"), command);
            case "module_instance" ->
                instantiate(load(definitions.get(text(command, "module"))), text(command, "instance"));
            case "register" -> register(text(command, "as"), instances.get(text(command, "name")));
            case "assert_unlinkable" -> assertFails(engine.linkFailure(), load(command), command);
            case "assert_uninstantiable" -> assertFails(engine.trap(), load(command), command);
            case "assert_trap", "assert_exhaustion" -> assertFails(engine.trap(), action(command), command);
            case "assert_return", "action" -> perform(action(command), command);
            case "assert_exception" -> assertFails(engine.exception(), action(command), command);
            case "assert_invalid", "assert_malformed" -> {}
            default -> throw new IllegalArgumentException("unknown command " + command);
        }
    }

    private void instantiate(Supplier<I> module, String name) {
        instances.put(LATEST, module == null ? null : module.get());
        instances.put(name, instances.get(LATEST));
    }

    private void register(String name, I instance) {
        if (instance == null) {
            missing.add(name);
        } else {
            missing.remove(name);
            engine.register(name, instance);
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
            List<List<JsonObject>> allowed = command.has("either")
                    ? objects(command, "either").stream().map(List::of).toList()
                    : List.of(objects(command, "expected"));
            assertThat(allowed.stream().anyMatch(expected -> match(expected, actual)))
                    .as("%s match one of %s", actual, allowed)
                    .isTrue();
            assertions++;
        }
    }

    private static boolean match(List<JsonObject> expected, List<Vector> actual) {
        return actual.size() == expected.size()
                && IntStream.range(0, actual.size())
                        .allMatch(i -> ScriptValues.matches(expected.get(i), actual.get(i)));
    }

    /** What a command does, or null if its module was left out. */
    private Supplier<List<Vector>> action(JsonObject command) {
        JsonObject action = command.getAsJsonObject("action");
        I instance = instances.get(text(action, "module"));
        if (instance == null) {
            return null;
        }
        List<JsonObject> arguments = action.has("args") ? objects(action, "args") : List.of();
        return () -> engine.perform(
                instance,
                text(action, "field"),
                arguments.stream().map(ScriptValues::parse).toList());
    }

    /** What instantiates a command's module, or null if it is left out. */
    private Supplier<I> load(JsonObject command) throws IOException {
        Path path = script.json().resolveSibling(text(command, "filename"));
        Source source = new Source(path.toString(), Files.readAllBytes(path));
        WasmModule module = ModuleReader.read(source);
        Set<Feature> features = ModuleValidator.validate(module, source);
        modules++;
        if (Collections.disjoint(features, UNCOVERED)
                && module.imports().stream().noneMatch(wanted -> missing.contains(wanted.module()))) {
            return engine.load(source, module, features);
        }
        leftOut.add(source);
        features.stream().filter(UNCOVERED::contains).forEach(reasons::add);
        return null;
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
