package dev.sinter.bitcode.emit;

import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Opcode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds an operation by its name, for the families whose names follow a pattern. */
public final class Opcodes {
    private static final Map<String, Opcode> BY_NAME = new HashMap<>();

    static {
        for (Opcode opcode : Opcode.values()) {
            BY_NAME.put(opcode.text(), opcode);
        }
    }

    private Opcodes() {}

    public static @Nullable Opcode find(String name) {
        return BY_NAME.get(name);
    }

    /** For a name that can be wrong only if an intrinsic was called with the wrong types. */
    public static Opcode named(String name) {
        Opcode opcode = find(name);
        if (opcode == null) {
            throw Refusal.unsupported("the operation " + name);
        }
        return opcode;
    }
}
