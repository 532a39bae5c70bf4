package dev.sinter.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A module from the text format. */
record WrittenModule(String name, Path file) implements FinishedModule {
    static WrittenModule assemble(String name, String text, Workspace here) throws IOException {
        return new WrittenModule(name, here.assemble(name + ".wasm", text));
    }

    @Override
    public byte[] bytes() {
        try {
            return Files.readAllBytes(file);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
