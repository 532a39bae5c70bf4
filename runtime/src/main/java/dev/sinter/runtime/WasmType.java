package dev.sinter.runtime;

import dev.sinter.wasm.type.ValueType;

/** The types of WebAssembly's values, and what stands for each in Java. Generic calls box the primitives. */
public enum WasmType {
    /** An {@code int}. */
    I32(ValueType.I32, int.class),
    /** A {@code long}. */
    I64(ValueType.I64, long.class),
    /** A {@code float}. A NaN keeps its bits. */
    F32(ValueType.F32, float.class),
    /** A {@code double}. A NaN keeps its bits. */
    F64(ValueType.F64, double.class),
    /** A {@link dev.sinter.runtime.V128}. */
    V128(ValueType.V128, V128.class),
    /** A {@link WasmFunction} of the same store, or null. */
    FUNCREF(ValueType.FUNCREF, WasmFunction.class),
    /** Any {@link Object}, or null. The store holds on to it until it is closed. */
    EXTERNREF(ValueType.EXTERNREF, Object.class),
    /** A {@link ThrownException} with a tag of the same store, or null. */
    EXNREF(ValueType.EXNREF, ThrownException.class);

    private final int code;
    private final Class<?> carrier;

    WasmType(int code, Class<?> carrier) {
        this.code = code;
        this.carrier = carrier;
    }

    static WasmType of(int code) {
        for (WasmType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw new CompileException("values of type " + ValueType.text(code) + " cannot cross into Java");
    }

    Class<?> carrier() {
        return carrier;
    }

    /** Returns the name in the text format, such as {@code i32}. */
    @Override
    public String toString() {
        return ValueType.text(code);
    }
}
