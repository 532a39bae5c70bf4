package dev.sinter.ir.program;

import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;

/** A custom section that refers to the program through relocations, as DWARF does. It kept nothing alive in the link. */
public record MetadataSection(String name, Slice bytes, Relocations relocations) {}
