package dev.sinter.rules.syntax;

import dev.sinter.wasm.io.InputException;

/** A place in a rule file. Lines and columns count from 1. */
public record Position(String file, int line, int column) {
    public InputException error(String cause, String remedy) {
        return new InputException(this + ": " + cause, remedy);
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
