package dev.sinter.ir.text;

import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import java.util.List;

/** An operation as written: its two words, as {@link Immediates} has them, and the names of its operands. */
record Operation(Opcode opcode, long immediate, long extra, List<Token> operands) {
    /** Whether the result's type is written out, since the immediates do not settle it. */
    static boolean needsType(Opcode opcode) {
        return switch (opcode) {
            case SELECT,
                    REF_AS_NON_NULL,
                    ANY_CONVERT_EXTERN,
                    EXTERN_CONVERT_ANY,
                    DATA_ADDRESS,
                    FUNC_ADDRESS,
                    INSTANCE_GET,
                    INSTANCE_CONSTANT,
                    CALL_ADDRESS -> true;
            default -> false;
        };
    }
}
