/**
 * A {@link dev.sinter.trace.TraceFile} gives events, {@code Replay} pairs them into calls, and each report or export
 * listens to one or the other. Nothing holds the events, so memory follows the call tree and not the file.
 */
package dev.sinter.trace;
