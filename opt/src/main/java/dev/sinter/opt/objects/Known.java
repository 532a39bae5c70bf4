package dev.sinter.opt.objects;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is known apart from any body. */
sealed interface Known {
    /** Nothing is known, or several values are possible. */
    Known VARIES = new Varies();

    record Varies() implements Known {}

    /** A constant, or an immutable global. All nulls are the same one, which has no heap type. */
    record Named(Opcode opcode, long immediate, long extra) implements Known {
        static Named zero(int type) {
            return new Named(Constants.opcode(type), 0, 0);
        }

        /** A new instruction, in no block yet, to stand where a value of this type is expected. */
        int create(Body body, Declarations declarations, int expected) {
            if (opcode == Opcode.REF_NULL) {
                return Constants.zero(body, expected);
            }
            int type = requireNonNull(Typing.of(opcode, immediate, extra, declarations))
                    .results()[0];
            return body.create(opcode, type, 0, immediate, extra);
        }
    }

    /** A structure that an initialiser has made, with the values that its fields start with. */
    record Made(int type, List<Known> fields) implements Known {}

    static Known of(Opcode opcode, long immediate, long extra, Declarations declarations) {
        boolean isFixed = opcode == Opcode.GLOBAL_GET
                ? !declarations.globalType((int) immediate).mutable()
                : opcode.has(Traits.CONSTANT) && opcode.isEncodable();
        return isFixed ? new Named(opcode, opcode == Opcode.REF_NULL ? 0 : immediate, extra) : VARIES;
    }

    /** What a place holds that may hold either. Null stands for no value at all. */
    static @Nullable Known either(@Nullable Known one, @Nullable Known other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return one instanceof Named && one.equals(other) ? one : VARIES;
    }
}
