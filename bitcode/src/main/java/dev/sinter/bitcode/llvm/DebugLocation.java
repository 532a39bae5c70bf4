package dev.sinter.bitcode.llvm;

import dev.sinter.wasm.debug.SourceTable;

/** An instruction's {@code !dbg}. Its scope and its inlined call are one more than their numbers as metadata, or 0. */
public record DebugLocation(int line, int column, int scope, int inlinedAt) {
    public static final DebugLocation NONE = new DebugLocation(0, 0, 0, 0);

    /** Says which places the locations of one function stand for. */
    public interface Resolver {
        /** Adds the place to the table, which must be the same each time. */
        int place(DebugLocation location, SourceTable table);
    }
}
