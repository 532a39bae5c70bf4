package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.generator.RandomModule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * A generated module, which must do after {@code sinter opt} what it did before.
 *
 * @param omitted the pieces that the module goes without
 * @param sabotage what happens to Sinter's output, given the skipped passes; the tests of the check plant faults here
 */
record GeneratedSubject(int seed, BitSet omitted, Sabotage sabotage) implements Campaign.Subject {
    interface Sabotage {
        Sabotage NONE = (_, _) -> {};

        void apply(Path output, List<String> skippedPasses) throws IOException;
    }

    private static final String INPUT = "input.wasm";

    GeneratedSubject(int seed, Sabotage sabotage) {
        this(seed, new BitSet(), sabotage);
    }

    @Override
    public String name() {
        return "module-" + seed;
    }

    @Override
    public Engine.Host host() {
        return Engine.Host.GENERATED;
    }

    @Override
    public String expected(Engine engine, Path folder) throws IOException {
        Path input = Files.write(folder.resolve(INPUT), new RandomModule(seed, omitted).bytes());
        String run = engine.observe(host(), input);
        assertThat(run).as("the run of %s before Sinter", name()).startsWith("valid\n");
        return run;
    }

    /** Goes past the parser of arguments, which would take longer than the work. */
    @Override
    public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) throws IOException {
        OptCommand command = new OptCommand();
        command.inputs = List.of(folder.resolve(INPUT));
        command.output = output;
        command.flags.level = level.substring("-O".length());
        command.flags.threads = 1;
        command.flags.verifyIr = true;
        command.flags.skipPasses = skippedPasses;
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Console console = new Console(OutputStream.nullOutputStream(), errors);
        int status;
        try {
            status = command.run(console);
        } catch (RuntimeException | Error bug) {
            console.internalError(bug);
            status = Main.INTERNAL_ERROR;
        }
        if (status == Main.SUCCESS) {
            sabotage.apply(output, skippedPasses);
        }
        return new Outcome(status, new byte[0], errors.toString(StandardCharsets.UTF_8));
    }

    /** Leaves out ever shorter runs of pieces, for as long as the module still fails. */
    @Override
    public Campaign.Subject reduced(Predicate<Campaign.Subject> fails) {
        int pieces = new RandomModule(seed, omitted).pieces();
        GeneratedSubject smallest = this;
        for (int length = Integer.highestOneBit(pieces); length > 0; length /= 2) {
            for (int end = pieces; end > 0; end -= length) {
                BitSet fewer = (BitSet) smallest.omitted.clone();
                fewer.set(Math.max(0, end - length), end);
                GeneratedSubject candidate = new GeneratedSubject(seed, fewer, sabotage);
                if (!fewer.equals(smallest.omitted) && fails.test(candidate)) {
                    smallest = candidate;
                }
            }
        }
        return smallest;
    }
}
