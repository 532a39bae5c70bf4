package dev.sinter.bitcode.abi;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import org.jspecify.annotations.Nullable;

/** What a relocation in translated code or data stands for. */
public sealed interface Reference {
    Reference FUNCTION_TABLE = new FunctionTable();

    /**
     * One of the file's symbols.
     *
     * @param calledAs the signature with which it is called, or null if only its address is taken
     */
    record Declared(int symbol, @Nullable FunctionType calledAs) implements Reference {}

    /** A function that the file never mentions, or without a signature such a variable. */
    record Library(String name, @Nullable FunctionType signature) implements Reference {}

    /** A global that the linker defines, such as the stack pointer. */
    record LinkerGlobal(String name, GlobalType type) implements Reference {}

    /** A tag, which the file defines weakly. */
    record Tag(String name, FunctionType type) implements Reference {}

    /** The read-only data that tells what one function's handlers catch. */
    record ExceptionTable(Translation content) implements Reference {}

    /** The type of an indirect call, or of a block. */
    record Signature(FunctionType signature) implements Reference {}

    record FunctionTable() implements Reference {}
}
