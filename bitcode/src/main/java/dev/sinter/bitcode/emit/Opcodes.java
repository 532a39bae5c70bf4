package dev.sinter.bitcode.emit;

import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Opcode;

/** Finds an operation by its name, for the families whose names follow a pattern. */
public final class Opcodes {
    private Opcodes() {}

    /** For a name that can be wrong only if an intrinsic was called with the wrong types. */
    public static Opcode named(String name) {
        Opcode opcode = Opcode.named(name);
        if (opcode == null) {
            throw Refusal.unsupported("the operation " + name);
        }
        return opcode;
    }
}
