package dev.sinter.wasm.module;

import dev.sinter.wasm.io.Slice;

/**
 * A section as it stands in a file, not yet decoded.
 *
 * @param ordinal its position among all the file's sections, by which relocations and section symbols name it
 * @param name a custom section's name; empty for the others
 * @param payload what follows the size, or a custom section's name; relocation offsets count from its start
 */
public record Section(int ordinal, SectionId id, String name, Slice payload) {}
