package dev.sinter.x64.abi;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * Names each signature by a number that every module agrees on, so that no registry is needed at run time.
 *
 * <p>The number is a 1, the parameters, a 0 and the results, as octal digits. Up to nine types fit the immediate of a
 * comparison, and up to nineteen fit 63 bits. A longer signature, or one with {@code exnref}, has the sign bit, and a
 * hash in the rest.
 */
final class TypeIds {
    private static final int DIGIT_BITS = 3;
    private static final int MAX_DIGITS = 21;

    private TypeIds() {}

    static long of(FunctionType signature) {
        byte[] digits = new byte[signature.parameters().length + signature.results().length + 2];
        int count = 0;
        digits[count++] = 1;
        for (int type : signature.parameters()) {
            digits[count++] = digit(type);
        }
        count++;
        for (int type : signature.results()) {
            digits[count++] = digit(type);
        }
        boolean isOctal = true;
        for (byte digit : digits) {
            isOctal &= digit < 1 << DIGIT_BITS;
        }
        if (count > MAX_DIGITS || !isOctal) {
            return hash(digits) | Long.MIN_VALUE;
        }
        long id = 0;
        for (byte digit : digits) {
            id = id << DIGIT_BITS | digit;
        }
        return id;
    }

    private static byte digit(int type) {
        return switch (type) {
            case ValueType.FUNCREF -> 6;
            case ValueType.EXTERNREF -> 7;
            case ValueType.EXNREF -> 8;
            default -> (byte) (1 + ValueType.I32 - type);
        };
    }

    private static long hash(byte[] digits) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(digits))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }
}
