package dev.sinter.wasm.module;

import dev.sinter.wasm.io.Slice;

/**
 * A custom section.
 *
 * @param payload what follows the name
 * @param after the last standard section before it, or {@link SectionId#CUSTOM} if it precedes them all
 */
public record CustomSection(String name, Slice payload, SectionId after) {}
