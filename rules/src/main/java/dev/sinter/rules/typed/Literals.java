package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.wasm.type.ValueType;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The spelling of numbers, which take the type that their place calls for. */
final class Literals {
    private Literals() {}

    static boolean looksLikeNumber(String text) {
        return text.matches("-?([0-9].*|inf)");
    }

    /** The literal, or null if the type has none spelled that way. */
    static @Nullable Literal parse(String text, int type) {
        Long bits = switch (type) {
            case ValueType.I32 -> integer(text, Integer.SIZE);
            case ValueType.I64 -> integer(text, Long.SIZE);
            case ValueType.F32, ValueType.F64 -> decimal(text, type);
            case ValueType.V128 -> text.equals("0") || text.equals("-1") ? Long.valueOf(text) : null;
            default -> null;
        };
        return bits == null ? null : new Literal(bits, type);
    }

    static String remedy(int type) {
        return switch (type) {
            case ValueType.I32, ValueType.I64 -> "write a decimal or 0x integer that fits, signed or unsigned";
            case ValueType.F32, ValueType.F64 -> "write a decimal with a point, such as -0.0, or inf";
            case ValueType.V128 -> "write 0 or -1";
            case ValueType.ADDRESS -> "write a name, which stands for the whole address";
            default -> "write a name that begins with #";
        };
    }

    private static @Nullable Long integer(String text, int width) {
        if (!text.matches("-?([0-9]+|0x[0-9a-fA-F]+)")) {
            return null;
        }
        BigInteger value = new BigInteger(text.replace("0x", ""), text.contains("0x") ? 16 : 10);
        if (value.bitLength() > (value.signum() < 0 ? width - 1 : width)) {
            return null;
        }
        return width == Integer.SIZE ? value.intValue() : value.longValue();
    }

    private static @Nullable Long decimal(String text, int type) {
        if (!text.matches("-?([0-9]+\\.[0-9]+|inf)")) {
            return null;
        }
        String java = text.replace("inf", "Infinity");
        return type == ValueType.F32
                ? Float.floatToRawIntBits(Float.parseFloat(java))
                : Double.doubleToRawLongBits(Double.parseDouble(java));
    }
}
