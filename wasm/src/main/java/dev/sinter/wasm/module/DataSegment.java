package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.Slice;
import java.util.function.UnaryOperator;

/** Initial bytes for a memory. */
public record DataSegment(SegmentMode mode, Slice bytes) {
    /** This segment with another form of its offset. */
    public DataSegment mapCode(UnaryOperator<Code> mapping) {
        return new DataSegment(mode.mapCode(mapping), bytes);
    }
}
