package dev.sinter.wasm.debug;

/**
 * One line of a call stack.
 *
 * @param file empty if the line is 0
 * @param line from 1; or 0 if it is not known
 */
public record SourceFrame(String function, String file, int line) {}
