package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/fuzz-parser} runs: first to write the seeds, and then under Jazzer. */
public final class Fuzzer {
    private static final Target TARGET =
            Target.ALL.get(System.getProperty("sinter.parser")).get();

    private Fuzzer() {}

    /** Takes a folder, and writes the seeds into its {@code inputs}. */
    public static void main(String[] arguments) throws IOException {
        Workspace here = new Workspace(Path.of(arguments[0]));
        List<byte[]> seeds = TARGET.seeds(here);
        for (int i = 0; i < seeds.size(); i++) {
            here.write("inputs/seed-" + i, seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        try {
            TARGET.consume(input);
        } catch (InputException _) {
            // A refusal is the right answer to most inputs.
        }
    }
}
