package dev.sinter.x64.image;

import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.EventImport;
import java.util.List;

/**
 * What a host must know to make and use an instance. Offsets are from the instance's address, and so negative.
 *
 * @param contextBytes the size of the context, a multiple of 4,096. It holds room for tables to grow into, so it should
 *     be mapped lazily.
 * @param types the signatures that {@link ExternalType.Function} refers to
 * @param memories those that the module defines
 * @param tags those that the module defines, under the names for messages. The host fills in their cells.
 * @param roots the globals and tables that hold {@code exnref}s, without names
 * @param isInterruptible whether loops, too, test {@link Context#STACK_LIMIT}
 */
public record Linkage(
        int contextBytes,
        List<FunctionType> types,
        List<Import> imports,
        List<Export> exports,
        List<Memory> memories,
        List<Export> tags,
        List<Export> roots,
        Bounds bounds,
        boolean isInterruptible) {
    /**
     * The offset is that of a cell for a pointer: to a descriptor, a table's or memory's record, a global's value, or a tag.
     * For a function that the host serves itself, the cell stays 0.
     */
    public record Import(String module, String name, ExternalType type, int offset) {}

    /** The types of a tag's payload, as parameters. */
    public FunctionType signature(ExternalType.Tag tag) {
        return types.get(tag.typeIndex());
    }

    /** Whether the image serves an import itself, so that the host has nothing to give. */
    public boolean isBuiltIn(Import wanted) {
        return wanted.type() instanceof ExternalType.Function function
                && EventImport.matches(wanted.module(), wanted.name(), types.get(function.typeIndex()));
    }

    /** The offset is that of the descriptor, record or value; or, if {@code isIndirect}, of a pointer to it. */
    public record Export(String name, ExternalType type, int offset, boolean isIndirect) {}

    /**
     * The offset is that of the record; or, for a shared memory, of the cell for a pointer to it.
     *
     * @param isAtInstance whether the memory starts at the instance's address
     */
    public record Memory(MemoryType type, int offset, boolean isAtInstance) {}
}
