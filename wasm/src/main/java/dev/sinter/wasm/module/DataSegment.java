package dev.sinter.wasm.module;

import dev.sinter.wasm.io.Slice;

/** Initial bytes for a memory. */
public record DataSegment(SegmentMode mode, Slice bytes) {}
