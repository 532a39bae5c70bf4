package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;

/** Makes and recognises constant instructions. */
public final class Constants {
    private Constants() {}

    /** The operation that makes a constant of this type. */
    public static Opcode opcode(int type) {
        return switch (type) {
            case ValueType.I32 -> Opcode.I32_CONST;
            case ValueType.I64 -> Opcode.I64_CONST;
            case ValueType.F32 -> Opcode.F32_CONST;
            case ValueType.F64 -> Opcode.F64_CONST;
            case ValueType.V128 -> Opcode.V128_CONST;
            default -> Opcode.REF_NULL;
        };
    }

    /** A new instruction, in no block, for the value that a local of this type starts with: of any reference, null. */
    public static int zero(Body body, int type) {
        return ValueType.isReference(type)
                ? body.create(Opcode.REF_NULL, ValueType.nullable(type), 0, ValueType.heapType(type), 0)
                : body.create(opcode(type), type, 0, 0, 0);
    }

    public static boolean isInteger(Body body, int value) {
        Opcode opcode = body.opcode(value);
        return opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST;
    }

    public static boolean isZero(Body body, int value) {
        Opcode opcode = body.opcode(value);
        return opcode == opcode(body.type(value))
                && (opcode == Opcode.REF_NULL || (body.immediate(value) | body.extra(value)) == 0);
    }

    /** Whether two values are one and the same, or constants with the same bits. */
    public static boolean areSame(Body body, int first, int second) {
        return first == second
                || (body.opcode(first) == body.opcode(second)
                        && body.opcode(first).has(Traits.CONSTANT)
                        && body.type(first) == body.type(second)
                        && body.immediate(first) == body.immediate(second)
                        && body.extra(first) == body.extra(second));
    }
}
