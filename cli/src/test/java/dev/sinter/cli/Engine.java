package dev.sinter.cli;

import java.io.IOException;
import java.nio.file.Path;

/** V8, as the judge of one generated module after another. */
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

    /** Without guard pages, a memory is quick to make. Only the simpler of V8's compilers runs. */
    private final NodeServer server =
            new NodeServer("engine.mjs", "--liftoff-only", "--disable-wasm-trap-handler", "--single-threaded");

    /** All that can be seen of the run, as lines of text. */
    String observe(Host host, Path module) throws IOException {
        return server.ask(host + " " + module).orElse(NO_ANSWER).replace('\t', '\n');
    }

    @Override
    public void close() {
        server.close();
    }
}
