package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A module that must do after {@code sinter opt} what it did before. */
interface FinishedModule extends Campaign.Subject {
    String INPUT = "input.wasm";

    byte[] bytes();

    /** Whether Sinter may assume that nothing else looks into the module's objects, as the host never does. */
    default boolean isClosedWorld() {
        return false;
    }

    @Override
    default Engine.Host host() {
        return Engine.Host.EXPORTS;
    }

    @Override
    default String expected(Engine engine, Path folder) throws IOException {
        String run = engine.observe(host(), Files.write(folder.resolve(INPUT), bytes()));
        assertThat(run).as("the run of %s before Sinter", name()).startsWith("valid\n");
        return run;
    }

    /** Goes past the parser of arguments, which would take longer than the work. */
    @Override
    default Outcome build(String level, List<String> skippedPasses, Path folder, Path output) throws IOException {
        OptCommand command = new OptCommand();
        command.inputs = List.of(folder.resolve(INPUT));
        command.output = output;
        command.isClosedWorld = isClosedWorld();
        command.flags.givenLevel = level.substring("-O".length());
        command.flags.threads = 1;
        command.flags.verifyIr = true;
        command.flags.skipPasses = skippedPasses;
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Console console = new Console(OutputStream.nullOutputStream(), errors);
        int status;
        try {
            status = command.run(console);
        } catch (RuntimeException | Error bug) {
            console.internalError(bug, false);
            status = Main.INTERNAL_ERROR;
        }
        return new Outcome(status, new byte[0], errors.toString(StandardCharsets.UTF_8));
    }
}
