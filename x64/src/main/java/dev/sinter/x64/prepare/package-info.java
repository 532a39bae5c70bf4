/** Runs the optimiser for a processor, and lifts each function to SSA for the last time. */
package dev.sinter.x64.prepare;
