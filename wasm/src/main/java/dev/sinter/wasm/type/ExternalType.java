package dev.sinter.wasm.type;

/** The type of something that can be imported or exported. */
public sealed interface ExternalType
        permits ExternalType.Function, TableType, MemoryType, GlobalType, ExternalType.Tag {
    /** The index spaces of such things, in the order of their codes in the binary format. */
    enum Kind {
        FUNCTION,
        TABLE,
        MEMORY,
        GLOBAL,
        TAG
    }

    Kind kind();

    record Function(int typeIndex) implements ExternalType {
        @Override
        public Kind kind() {
            return Kind.FUNCTION;
        }
    }

    record Tag(int typeIndex) implements ExternalType {
        @Override
        public Kind kind() {
            return Kind.TAG;
        }
    }
}
