package dev.sinter.x64.abi;

import dev.sinter.wasm.type.FunctionType;

/** The fields of a function as a value. */
public final class Descriptor {
    public static final int CODE = 0;
    public static final int INSTANCE = 8;

    /** Equal for equal signatures, in all modules. */
    public static final int TYPE = 16;

    /** The adaptor through which {@link Routine#ENTER} calls the code. Only an exported function is sure to have one. */
    public static final int ENTRY = 24;

    public static final int BYTES = 32;

    private Descriptor() {}

    /** What {@link #TYPE} holds for a signature. */
    public static long typeOf(FunctionType signature) {
        return TypeIds.of(signature);
    }
}
