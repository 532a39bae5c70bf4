package dev.sinter.elf.header;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Descriptor;
import java.util.Locale;

/** How a value appears in C: its type, and its member of a {@code sinter_slot}. */
enum CType {
    I32("int32_t"),
    I64("int64_t"),
    F32("float"),
    F64("double"),
    V128("sinter_v128"),
    FUNCREF("sinter_funcref"),
    EXTERNREF("sinter_externref"),
    EXNREF("sinter_exnref");

    private final String text;
    private final String member = name().toLowerCase(Locale.ROOT);

    CType(String text) {
        this.text = text;
    }

    static CType of(int valueType) {
        return switch (valueType) {
            case ValueType.I32 -> I32;
            case ValueType.I64 -> I64;
            case ValueType.F32 -> F32;
            case ValueType.F64 -> F64;
            case ValueType.V128 -> V128;
            case ValueType.EXNREF -> EXNREF;
            default -> ValueType.heapType(valueType) == HeapType.EXTERN ? EXTERNREF : FUNCREF;
        };
    }

    /** The parameters that follow the instance: the arguments, then a pointer for each result. */
    static String parameters(FunctionType type) {
        StringBuilder out = new StringBuilder();
        for (int index = 0; index < type.parameters().length; index++) {
            out.append(", ")
                    .append(of(type.parameters()[index]).text)
                    .append(" argument")
                    .append(index);
        }
        for (int index = 0; index < type.results().length; index++) {
            out.append(", ")
                    .append(of(type.results()[index]).text)
                    .append(" *result")
                    .append(index);
        }
        return out.toString();
    }

    /** The initialiser of a {@code sinter_limits}. */
    static String limits(Limits limits) {
        String maximum = limits.maximum().isPresent()
                ? Long.toUnsignedString(limits.maximum().getAsLong()) + "u"
                : "UINT64_MAX";
        return "{" + Long.toUnsignedString(limits.minimum()) + "u, " + maximum + ", " + limits.is64() + ", "
                + limits.shared() + "}";
    }

    /** The arguments that describe a tag: its cell, its type and how many values it has. */
    static String tag(int offset, FunctionType type) {
        return offset + ", " + Long.toUnsignedString(Descriptor.typeOf(type)) + "u, " + type.parameters().length;
    }

    String text() {
        return text;
    }

    /** The value in one of an array of slots. */
    String in(String slots, int index) {
        return slots + "[" + index + "]." + member;
    }
}
