package dev.sinter.runtime;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.Descriptor;
import java.lang.invoke.MethodHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function of an instance: an export, or a {@code funcref}.
 *
 * <p>A call throws {@link TrapException} if the code traps, and {@link ThrownException} if it throws. What a host function throws comes out as it is, even a
 * checked exception.
 */
public final class WasmFunction extends Extern {
    private final ExternType.Function type;
    private final long instance;
    private final long entry;
    private final long code;
    private volatile @Nullable MethodHandle handle;

    WasmFunction(Store store, ExternType.Function type, long descriptor) {
        super(store, descriptor);
        this.type = type;
        this.instance = Raw.getLong(descriptor + Descriptor.INSTANCE);
        this.entry = Raw.getLong(descriptor + Descriptor.ENTRY);
        this.code = Raw.getLong(descriptor + Descriptor.CODE);
    }

    @Override
    public ExternType.Function type() {
        return type;
    }

    /**
     * Calls the function with boxed arguments, and returns all its results.
     *
     * @throws IllegalArgumentException if the arguments are not of its type, as {@link WasmType} gives it
     */
    public @Nullable Object[] call(@Nullable Object... arguments) {
        Objects.requireNonNull(arguments, "to pass one null reference, write call((Object) null)");
        boolean isOutermost = store.state.lock().acquire();
        try {
            store.values.writeSlots(type.parameters(), arguments);
            store.state.call(instance, entry, code);
            return store.values.readSlots(type.results());
        } finally {
            store.state.lock().release(isOutermost);
        }
    }

    /**
     * Returns a handle of the function's {@linkplain ExternType.Function#methodType method type}. It is the fastest way
     * to call, and boxes nothing unless there are several results.
     *
     * @throws IllegalArgumentException if a method handle cannot have so many parameters
     */
    public MethodHandle handle() {
        MethodHandle known = handle;
        if (known == null) {
            known = Handles.forExport(store, type, instance, entry, code);
            handle = known;
        }
        return known;
    }
}
