package dev.sinter.bitcode.stream;

import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;

/**
 * A block of LLVM's bitstream that has been found but not read. It may be opened at any time and on any thread.
 *
 * @param width the bits in the number that starts each entry
 * @param shared the abbreviations that the file gives to all blocks of an id
 */
public record Block(int id, int width, Slice content, Int2ObjectMap<List<Abbreviation>> shared) {
    private static final int OUTERMOST = -1;

    /** The sequence of blocks that follows a file's magic number. */
    public static Block outermost(Slice content) {
        return new Block(OUTERMOST, 2, content, new Int2ObjectOpenHashMap<>());
    }

    boolean isOutermost() {
        return id == OUTERMOST;
    }

    public BlockReader open() {
        return new BlockReader(this);
    }
}
