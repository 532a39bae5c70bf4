package dev.sinter.bitcode.emit;

/**
 * An address in the form in which an access can take it: the sum of a value, a symbol and an offset, which does not wrap.
 *
 * @param base a value, or {@link Body#NONE}
 * @param symbol the {@link Immediates#symbol} of a variable, or 0
 * @param offset not negative, unless there is only a symbol
 */
public record Address(int base, long symbol, long offset) {
    public static Address of(int value) {
        return new Address(value, 0, 0);
    }

    public Address plus(long bytes) {
        return new Address(base, symbol, offset + bytes);
    }
}
