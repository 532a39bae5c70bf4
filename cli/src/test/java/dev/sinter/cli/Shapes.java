package dev.sinter.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A small WASI command in C, with DWARF, for the tests that take a link in steps. */
record Shapes(Path object) {
    static final String PRINTS = "square 729.00\ntile 144.00\ncircle 113.10\n";

    static Shapes compiledIn(Workspace here, Object... flags) throws IOException {
        return new Shapes(here.compile(
                "shapes.c",
                Files.readString(Workspace.RESOURCES.resolve("steps/shapes.c")),
                Workspace.words("-g", List.of(flags)).toArray()));
    }

    /** The arguments of its link. */
    List<String> inputs() {
        return Workspace.words(object, Toolchain.runtime("command"));
    }

    /** What one link writes to a file of this name. */
    byte[] linked(String name, Object... flags) {
        return Workspace.sinter("link", inputs(), List.of(flags), "--soname", name, "-o", "-")
                .succeeded()
                .output();
    }
}
