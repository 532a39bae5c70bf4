package dev.sinter.cli;

import dev.sinter.wasm.spec.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** V8 in a Node.js process that runs one module after another, since starting it costs more than most runs. */
final class Engine implements AutoCloseable {
    /** How {@code engine.mjs} runs a module. */
    enum Host {
        /** As a WASI command. */
        COMMAND,
        /** By calling each export with many arguments, and logging the calls to imports. */
        EXPORTS,
        /** The same, but seeing memory only through the pointers that it is given, since the layout may change. */
        LINKED,
        /** Not a module, but a script of the specification's in JSON, with a verdict on each command. */
        SCRIPT
    }

    static final String NO_ANSWER = "V8 crashed, or the run did not end";

    private static final Path SCRIPT = Workspace.RESOURCES.resolve("engine.mjs");
    /** Far more than any run needs, even on a busy machine. */
    private static final int PATIENCE_IN_SECONDS = 60;

    private final String node = Tools.peer("node");
    private @Nullable Process process;

    /** All that can be seen of the run, as lines of text. */
    String observe(Host host, Path module) throws IOException {
        Process running = process == null ? start() : process;
        process = running;
        CompletableFuture<Object> watchdog = new CompletableFuture<>().orTimeout(PATIENCE_IN_SECONDS, TimeUnit.SECONDS);
        var _ = watchdog.exceptionally(_ -> running.destroyForcibly());
        Writer requests = running.outputWriter(StandardCharsets.UTF_8);
        requests.append(host + " " + module + "\n").flush();
        BufferedReader answers = running.inputReader(StandardCharsets.UTF_8);
        String answer = answers.readLine();
        watchdog.complete(this);
        if (answer == null) {
            close();
            return NO_ANSWER;
        }
        return answer.replace('\t', '\n');
    }

    /** Without guard pages, a memory is quick to make. Only the simpler of V8's compilers runs. */
    private Process start() throws IOException {
        return new ProcessBuilder(
                        node, "--liftoff-only", "--disable-wasm-trap-handler", "--single-threaded", SCRIPT.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly();
            process = null;
        }
    }
}
