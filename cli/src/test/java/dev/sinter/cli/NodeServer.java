package dev.sinter.cli;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A Node.js script that answers each line with a line. Starting Node.js costs more than most runs of a module. */
final class NodeServer implements AutoCloseable {
    /** Far more than any run needs, even on a busy machine. */
    private static final int PATIENCE_IN_SECONDS = 60;

    private final List<String> command;
    private @Nullable Process process;

    /** The script is among the tests' resources. */
    NodeServer(String script, String... flags) {
        command = Workspace.words(Tools.peer("node"), List.of(flags), Workspace.RESOURCES.resolve(script));
    }

    /** Empty if the process crashes or takes too long. The next request then starts another. */
    Optional<String> ask(String request) throws IOException {
        Process running = process != null
                ? process
                : new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        process = running;
        CompletableFuture<Object> watchdog = new CompletableFuture<>().orTimeout(PATIENCE_IN_SECONDS, TimeUnit.SECONDS);
        var _ = watchdog.exceptionally(_ -> running.destroyForcibly());
        running.outputWriter(StandardCharsets.UTF_8).append(request + "\n").flush();
        String answer = running.inputReader(StandardCharsets.UTF_8).readLine();
        watchdog.complete(this);
        if (answer == null) {
            close();
        }
        return Optional.ofNullable(answer);
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly();
            process = null;
        }
    }
}
