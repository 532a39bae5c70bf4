package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.FunctionType;
import org.jspecify.annotations.Nullable;

/** Moves functions between bytes and SSA. A codec serves one program, and one thread at a time. */
public interface BodyCodec {
    /** Refuses invalid code of the input. */
    void validate(FunctionType signature, Code code);

    /**
     * The SSA form of valid code, or null if it uses something that the form cannot hold.
     *
     * @throws Budget.Exhausted if that would take too long
     */
    @Nullable
    Body lift(FunctionType signature, Code code);

    /** As {@link #lift(FunctionType, Code)}, with each operation rewritten at once and no arm built that cannot run. */
    @Nullable
    Body lift(FunctionType signature, Code code, Rewriter.Factory rewriters);

    /**
     * The code for a body, which this uses up.
     *
     * @throws Budget.Exhausted if that would take too long, or more locals than engines accept
     */
    Code lower(Body body, Effort effort);

    default Code lower(Body body) {
        return lower(body, Effort.THOROUGH);
    }

    /** Checks code that {@link #lower} made, and throws {@link IllegalStateException} if it is invalid. */
    void verify(FunctionType signature, Code code);

    /** About how many bytes the code will take once its relocations have their shortest encodings. */
    int size(Code code);
}
