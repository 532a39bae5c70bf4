package dev.sinter.x64.image;

/**
 * A function, adaptor or routine in an image's code.
 *
 * @param savedRegisters the mask of those that its frame holds, pushed in the order of their numbers
 */
public record Symbol(String name, int offset, int size, int savedRegisters) {}
