package dev.sinter.cli;

import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.Wasi;
import dev.sinter.x64.abi.Bounds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A program that must do as native code what it does under V8. It becomes a module at {@code -O0}, so the level and the
 * skipped passes are those of the native compiler alone.
 *
 * @param turn chooses the level, the kind of bounds, whether loops poll, and whether a machine pass meddles
 */
record NativeSubject(Campaign.Subject program, int turn) implements Campaign.Subject {
    /** Where V8 and Sinter draw the lines between causes differently, the two count as one. */
    private static final Map<String, String> SAME_CAUSE = Map.of(
            "trap: divide result unrepresentable", "trap: " + NativeExports.cause(TrapException.Kind.INTEGER_OVERFLOW),
            "trap: data segment out of bounds", "trap: " + NativeExports.cause(TrapException.Kind.MEMORY_BOUNDS),
            "trap: element segment out of bounds", "trap: " + NativeExports.cause(TrapException.Kind.TABLE_BOUNDS));

    List<String> levels() {
        return Campaign.levelsOf(turn, NativeBuild.LEVELS);
    }

    private NativeBuild at(String level, List<String> skippedPasses) {
        NativeBuild build =
                new NativeBuild(level, turn % 2 == 0 ? Bounds.GUARD : Bounds.EXPLICIT, turn % 3 == 0, skippedPasses);
        return turn % 7 < 2 && host() != Engine.Host.COMMAND ? build.with(Meddling.atRandom(turn)) : build;
    }

    @Override
    public String name() {
        return program.name() + "-native-" + at("", List.of()).bounds().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Engine.Host host() {
        return program.host();
    }

    @Override
    public String expected(Engine engine, Path folder) throws IOException {
        String run = program.expected(engine, folder);
        for (Map.Entry<String, String> cause : SAME_CAUSE.entrySet()) {
            run = run.replace(cause.getKey(), cause.getValue());
        }
        return run;
    }

    @Override
    public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) throws IOException {
        return program.build("-O0", List.of(), folder, output);
    }

    @Override
    public String actual(Engine engine, Path output, String level, List<String> skippedPasses) throws IOException {
        try (CompiledModule module = at(level, skippedPasses).compile(output)) {
            return host() == Engine.Host.COMMAND ? runCommand(module) : NativeExports.run(output, module);
        } catch (RuntimeException failure) {
            return failure + ", from " + failure.getCause();
        }
    }

    private static String runCommand(CompiledModule module) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = new Wasi().arguments("").output(output).run(module);
        return output.toString(StandardCharsets.ISO_8859_1) + (status == 0 ? "" : "exit status " + status);
    }

    @Override
    public Campaign.Subject reduced(Predicate<Campaign.Subject> fails) {
        return new NativeSubject(program.reduced(smaller -> fails.test(new NativeSubject(smaller, turn))), turn);
    }
}
