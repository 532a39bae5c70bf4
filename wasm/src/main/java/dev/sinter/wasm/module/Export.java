package dev.sinter.wasm.module;

import dev.sinter.wasm.type.ExternalType;

/** A name under which the host sees the function, table, memory, global or tag at this index. */
public record Export(String name, ExternalType.Kind kind, int index) {}
