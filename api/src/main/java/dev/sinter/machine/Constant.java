package dev.sinter.machine;

/** A {@link Long} or a {@link Double}. */
record Constant(Number value) implements Operand {}
