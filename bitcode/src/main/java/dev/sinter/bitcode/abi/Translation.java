package dev.sinter.bitcode.abi;

import dev.sinter.wasm.code.Code;
import java.util.List;

/**
 * A function or variable as an object file would hold it. Each relocation's target is an index into the references.
 *
 * @param code a function's body, or a variable's bytes
 */
public record Translation(Code code, List<Reference> references) {}
