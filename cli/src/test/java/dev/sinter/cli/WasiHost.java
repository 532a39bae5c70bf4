package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs modules under V8 with Node.js's own WASI, through {@code host.mjs}. Its one process ends with the JVM. */
final class WasiHost {
    private static @Nullable NodeServer server;

    private WasiHost() {}

    /** Runs a command. Its first argument is its name. */
    static Outcome run(Path module, List<String> arguments) throws IOException {
        return serve(module, Map.of("args", arguments));
    }

    /**
     * Prints the module's imports and exports on one line. Then prints the value of each expression, or "trap"; or, given
     * none, runs the module as a command.
     *
     * @param imports JavaScript for what to import beside WASI
     */
    static Outcome inspect(Path module, String imports, List<String> expressions) throws IOException {
        return serve(module, Map.of("listsItems", true, "imports", imports, "expressions", expressions));
    }

    private static synchronized Outcome serve(Path module, Map<String, Object> options) throws IOException {
        server = server == null ? new NodeServer("host.mjs", "--no-warnings") : server;
        Path out = Files.createTempFile("sinter-test", ".out");
        Path err = Files.createTempFile("sinter-test", ".err");
        try {
            Optional<String> status =
                    server.ask(new Gson().toJson(List.of(Workspace.words(module, out, err), options)));
            assertThat(status)
                    .withFailMessage("%s: %s", module, Engine.NO_ANSWER)
                    .isPresent();
            return new Outcome(
                    Integer.parseInt(status.orElseThrow()),
                    Files.readAllBytes(out),
                    new String(Files.readAllBytes(err), StandardCharsets.UTF_8));
        } finally {
            Files.delete(out);
            Files.delete(err);
        }
    }
}
