package dev.sinter.wasm.code;

import dev.sinter.wasm.io.Slice;

/**
 * Instructions as bytes: a function's body from its locals to its last {@code end}, or a constant expression.
 *
 * <p>The LEB128 at a relocation's site is a placeholder of any length, padded in object files and short in optimised
 * code. An index with no relocation means what it says.
 */
public record Code(Slice bytes, Relocations relocations) {
    public static Code of(Slice bytes) {
        return new Code(bytes, Relocations.NONE);
    }
}
