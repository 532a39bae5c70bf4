package dev.sinter.wasm.type;

/** A global that holds a value of the {@link ValueType} {@code type}. */
public record GlobalType(int type, boolean mutable) implements ExternalType {
    @Override
    public Kind kind() {
        return Kind.GLOBAL;
    }
}
