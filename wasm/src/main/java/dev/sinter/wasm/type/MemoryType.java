package dev.sinter.wasm.type;

/** A linear memory. */
public record MemoryType(Limits limits) implements ExternalType {
    public static final int PAGE_SIZE = 65_536;

    @Override
    public Kind kind() {
        return Kind.MEMORY;
    }
}
