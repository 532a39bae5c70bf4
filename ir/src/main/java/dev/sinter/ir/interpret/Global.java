package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.type.GlobalType;

/** A global of one or more instances. */
public final class Global implements External {
    private final GlobalType type;
    private Vector value;

    public Global(GlobalType type, Vector value) {
        this.type = type;
        this.value = value;
    }

    public GlobalType type() {
        return type;
    }

    public Vector value() {
        return value;
    }

    void set(Vector newValue) {
        value = newValue;
    }
}
