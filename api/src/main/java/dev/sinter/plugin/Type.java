package dev.sinter.plugin;

import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** The type of a value. */
public enum Type {
    I32(ValueType.I32),
    I64(ValueType.I64),
    F32(ValueType.F32),
    F64(ValueType.F64),
    V128(ValueType.V128),
    FUNCREF(ValueType.FUNCREF),
    EXTERNREF(ValueType.EXTERNREF),
    /** Any other reference. Nothing new can have it. */
    OTHER(ValueType.ADDRESS),
    /** That of an instruction with no result, or of a call with several. */
    NONE(ValueType.VOID);

    private static final List<Type> ALL = List.of(values());

    private final int code;

    Type(int code) {
        this.code = code;
    }

    static Type of(int code) {
        for (Type type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        return code == ValueType.TUPLE ? NONE : OTHER;
    }

    int code() {
        if (this == OTHER || this == NONE) {
            throw new IllegalArgumentException("nothing new can have the type " + this);
        }
        return code;
    }
}
