package dev.sinter.bitcode.abi;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a relocation in translated code or data stands for. */
public sealed interface Reference {
    Reference FUNCTION_TABLE = new FunctionTable();

    /** What maps know it by. A record's own {@code hashCode} takes longer to link than a small file takes to translate. */
    List<?> key();

    /**
     * One of the file's symbols.
     *
     * @param calledAs the signature with which it is called, or null if only its address is taken
     */
    record Declared(int symbol, @Nullable FunctionType calledAs) implements Reference {
        @Override
        public List<?> key() {
            return Arrays.asList(getClass(), symbol, calledAs);
        }
    }

    /** A function that the file never mentions, or without a signature such a variable. */
    record Library(String name, @Nullable FunctionType signature) implements Reference {
        @Override
        public List<?> key() {
            return Arrays.asList(getClass(), name, signature);
        }
    }

    /** A global that the linker defines, such as the stack pointer. */
    record LinkerGlobal(String name, GlobalType type) implements Reference {
        @Override
        public List<?> key() {
            return List.of(getClass(), name, type.mutable());
        }
    }

    /** A tag, which the file defines weakly. */
    record Tag(String name, FunctionType type) implements Reference {
        @Override
        public List<?> key() {
            return List.of(getClass(), name, type);
        }
    }

    /** The read-only data that tells what one function's handlers catch. */
    record ExceptionTable(Translation content) implements Reference {
        @Override
        public List<?> key() {
            return List.of(getClass(), content);
        }
    }

    /** The type of an indirect call, or of a block. */
    record Signature(FunctionType signature) implements Reference {
        @Override
        public List<?> key() {
            return List.of(getClass(), signature);
        }
    }

    record FunctionTable() implements Reference {
        @Override
        public List<?> key() {
            return List.of(getClass());
        }
    }
}
