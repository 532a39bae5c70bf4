package dev.sinter.machine;

import java.util.OptionalInt;

/** Where in the module an instruction came from. */
public final class Position {
    private final String function;

    /** Negative if there is none. */
    private final int offset;

    Position(String function, int offset) {
        this.function = function;
        this.offset = offset;
    }

    /** The name of the function that it was written in. */
    public String function() {
        return function;
    }

    /**
     * That of a WebAssembly instruction in the module's file, as {@code wasm-objdump -d} prints it; none if no one
     * instruction is the cause.
     */
    public OptionalInt offset() {
        return offset < 0 ? OptionalInt.empty() : OptionalInt.of(offset);
    }

    /** For people. The form may change. */
    @Override
    public String toString() {
        return offset < 0 ? function : function + " at 0x" + Integer.toHexString(offset);
    }
}
