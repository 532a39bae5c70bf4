package dev.sinter.ir.interpret;

import dev.sinter.wasm.type.FunctionType;

/** A kind of exception. Each definition is one of its own, whatever its type. */
public final class Tag implements External {
    private final FunctionType type;

    public Tag(FunctionType type) {
        this.type = type;
    }

    public FunctionType type() {
        return type;
    }
}
