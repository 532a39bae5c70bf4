package dev.sinter.trace;

/**
 * A function that a trace names.
 *
 * @param index its place among the trace's, from 0
 */
record Subject(int index, String name, boolean isImport) {}
