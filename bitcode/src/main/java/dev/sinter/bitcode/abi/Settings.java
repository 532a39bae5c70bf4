package dev.sinter.bitcode.abi;

/**
 * What a link decides for all of its bitcode.
 *
 * @param sharesMemory whether threads share the memory, so that all code must be ready for them
 * @param usesLegacyExceptions whether handlers are written with {@code try}, and not {@code try_table}
 * @param lowersLongJumps whether {@code setjmp} and {@code longjmp} become exceptions, and not plain calls
 */
public record Settings(boolean sharesMemory, boolean usesLegacyExceptions, boolean lowersLongJumps) {
    public static final Settings DEFAULT = new Settings(false, true, false);
}
