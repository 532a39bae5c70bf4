package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.Syntax;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a rule can be written at: a value type, or a vector's division into lanes. */
enum Shape {
    I32(ValueType.I32, 32),
    I64(ValueType.I64, 64),
    F32(ValueType.F32, 32),
    F64(ValueType.F64, 64),
    V128(ValueType.V128, 128),
    I8X16(ValueType.V128, 8),
    I16X8(ValueType.V128, 16),
    I32X4(ValueType.V128, 32),
    I64X2(ValueType.V128, 64),
    F32X4(ValueType.V128, 32),
    F64X2(ValueType.V128, 64);

    final int valueType;

    /** The bits in a value, or in a lane. */
    final int width;

    Shape(int valueType, int width) {
        this.valueType = valueType;
        this.width = width;
    }

    static Shape named(Syntax name) {
        for (Shape shape : values()) {
            if (name.is(shape.text())) {
                return shape;
            }
        }
        throw name.position()
                .error(
                        "expected a type",
                        "write one such as i32 or f32x4, a list of them, or a list's name such as Int");
    }

    String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The operation with this name at this shape or at its value type, or else with this name in full. */
    @Nullable
    Opcode resolve(String name) {
        Opcode opcode = Opcode.named(text() + "." + name);
        if (opcode == null) {
            opcode = Opcode.named(ValueType.text(valueType) + "." + name);
        }
        return opcode != null ? opcode : Opcode.named(name);
    }
}
