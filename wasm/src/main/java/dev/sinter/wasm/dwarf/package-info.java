/** Reads the lines and inlined frames of DWARF 2 to 5, and writes them as DWARF 4. */
package dev.sinter.wasm.dwarf;
