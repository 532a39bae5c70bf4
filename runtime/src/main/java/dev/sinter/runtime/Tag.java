package dev.sinter.runtime;

import org.jspecify.annotations.Nullable;

/** A kind of exception. Each one that is defined or made is a kind of its own, whatever its type. */
public final class Tag extends Extern {
    private final ExternType.Tag type;

    /** What messages call it; null if the host has made it. */
    final @Nullable String name;

    Tag(Store store, ExternType.Tag type, @Nullable String name, long address) {
        super(store, address);
        this.type = type;
        this.name = name;
    }

    @Override
    public ExternType.Tag type() {
        return type;
    }
}
