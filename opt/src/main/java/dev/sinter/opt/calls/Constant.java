package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import org.jspecify.annotations.Nullable;

/** A number, vector or address, apart from any body. */
record Constant(Opcode opcode, int type, long immediate, long extra) {
    /** Null if the value is no constant, or is a reference. */
    static @Nullable Constant of(Body body, int value) {
        if (!body.opcode(value).has(Traits.CONSTANT) || ValueType.isReference(body.type(value))) {
            return null;
        }
        return new Constant(body.opcode(value), body.type(value), body.immediate(value), body.extra(value));
    }

    /** A record's own {@code equals} is linked as it first runs, which would cost every link a generated class. */
    boolean isSameAs(@Nullable Constant other) {
        return other != null
                && opcode == other.opcode
                && type == other.type
                && immediate == other.immediate
                && extra == other.extra;
    }

    /** A new instruction, in no block yet. */
    int create(Body body) {
        return body.create(opcode, type, 0, immediate, extra);
    }
}
