package dev.sinter.runtime;

import org.jspecify.annotations.Nullable;

/** A global variable. Its value is boxed as {@link WasmType} says. */
public final class Global extends Extern {
    private final ExternType.Global type;

    Global(Store store, ExternType.Global type, long address) {
        super(store, address);
        this.type = type;
    }

    @Override
    public ExternType.Global type() {
        return type;
    }

    /** Returns the value. */
    public @Nullable Object get() {
        return store.<@Nullable Object>locked(() -> store.values.read(type.value(), address()));
    }

    /**
     * Sets the value.
     *
     * @throws IllegalArgumentException if it is not of the global's type
     * @throws UnsupportedOperationException if the global is immutable
     */
    public void set(@Nullable Object value) {
        if (!type.isMutable()) {
            throw new UnsupportedOperationException("the global is immutable");
        }
        store.locked(() -> {
            store.values.write(type.value(), address(), value);
            return this;
        });
    }
}
