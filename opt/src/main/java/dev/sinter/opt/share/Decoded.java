package dev.sinter.opt.share;

import java.util.List;

/**
 * A function as instructions, up to and with its last {@code end}.
 *
 * @param locals the type of each local, parameters first
 * @param size the bytes that its body is expected to take in the output
 */
record Decoded(int function, int[] locals, List<Instruction> instructions, int size) {}
