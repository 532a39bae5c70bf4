package dev.sinter.bitcode.abi;

/**
 * What a link decides for all of its bitcode.
 *
 * @param sharesMemory whether threads share the memory, so that all code must be ready for them
 * @param usesLegacyExceptions whether handlers are written with {@code try}, and not {@code try_table}
 * @param lowersLongJumps whether {@code setjmp} and {@code longjmp} become exceptions, and not plain calls
 * @param isPositionIndependent whether a dynamic loader places the module, so that code can hold no address
 */
public record Settings(
        boolean sharesMemory, boolean usesLegacyExceptions, boolean lowersLongJumps, boolean isPositionIndependent) {
    public static final Settings DEFAULT = new Settings(false, true, false, false);
}
