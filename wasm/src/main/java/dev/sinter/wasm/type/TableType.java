package dev.sinter.wasm.type;

/** A table of references of the {@link ValueType} {@code element}. */
public record TableType(int element, Limits limits) implements ExternalType {
    @Override
    public Kind kind() {
        return Kind.TABLE;
    }
}
