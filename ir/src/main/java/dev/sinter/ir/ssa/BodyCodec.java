package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.FunctionType;
import java.util.function.IntPredicate;

/** Moves functions between bytes and SSA. A codec serves one program, and one thread at a time. */
public interface BodyCodec {
    /** Refuses invalid code of the input. */
    void validate(FunctionType signature, Code code);

    /**
     * The SSA form of valid code.
     *
     * @throws Budget.Exhausted if that would take too long
     */
    Body lift(FunctionType signature, Code code);

    /** As {@link #lift(FunctionType, Code)}, with each operation rewritten at once and no arm built that cannot run. */
    Body lift(FunctionType signature, Code code, Rewriter.Factory rewriters);

    /**
     * The code for a body, which this uses up.
     *
     * @param mayThrow false for a function whose calls may stand under any handler
     * @throws Budget.Exhausted if that would take too long, or more locals than engines accept
     */
    Code lower(Body body, Effort effort, IntPredicate mayThrow);

    default Code lower(Body body, Effort effort) {
        return lower(body, effort, Handlers.ANY_CALL_THROWS);
    }

    default Code lower(Body body) {
        return lower(body, Effort.THOROUGH);
    }

    /** Checks code that {@link #lower} made, and throws {@link IllegalStateException} if it is invalid. */
    void verify(FunctionType signature, Code code);

    /** About how many bytes the code will take once its relocations have their shortest encodings. */
    int size(Code code);
}
