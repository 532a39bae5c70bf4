/** Source maps, as ECMA-426 has them for WebAssembly: one line, whose columns are offsets in the module's file. */
package dev.sinter.wasm.sourcemap;
