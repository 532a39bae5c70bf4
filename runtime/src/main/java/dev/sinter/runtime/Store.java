package dev.sinter.runtime;

import dev.sinter.runtime.store.NativeStore;
import dev.sinter.runtime.wasi.Session;
import dev.sinter.wasm.type.Limits;
import dev.sinter.x64.abi.StoreRecord;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Instances that may be linked to each other, with their memories, tables and globals. They share one stack and one set
 * of {@link Caps}, and are freed together, by {@link #close} alone.
 *
 * <p>A store serves one thread at a time, virtual or not, and may pass between threads without more ado. While one
 * thread is in a call, another that uses the store gets an {@link IllegalStateException}; only {@link Memory} is open
 * to all. To run in parallel, give each thread a store, and let them import one shared memory.
 */
public final class Store implements AutoCloseable {
    final NativeStore state;
    final Values values;
    final List<Session> wasiSessions = new ArrayList<>();

    /** By the address of its descriptor, record or value, so that each has one object, which knows its true type. */
    private final Long2ObjectMap<Extern> externs = new Long2ObjectOpenHashMap<>();

    /** Makes a store with the default caps. */
    public Store() {
        this(Caps.DEFAULT);
    }

    /**
     * Makes a store.
     *
     * @throws UnsupportedOperationException if this is not Linux on x86-64-v3
     */
    public Store(Caps caps) {
        state = new NativeStore(caps.quota(), new StoreFailures(this));
        values = new Values(this);
    }

    /**
     * Makes an instance, and runs its start function. If that or a segment traps, what the instance has written to
     * imported tables and memories stays there, and its functions stay callable.
     *
     * @throws LinkException if an import is missing, is of the wrong type, or belongs to another store; or if the store
     *     has a time cap and the module is not {@linkplain CompileOptions#withInterruptible interruptible}
     * @throws LimitException if there is no room for its memories or tables
     * @throws IllegalStateException if the module is closed
     * @throws TrapException if a segment does not fit, or the start function traps
     * @throws ThrownException if the start function throws
     */
    public Instance instantiate(CompiledModule module, Imports imports) {
        Objects.requireNonNull(imports);
        return locked(() -> Instantiation.run(this, module, imports));
    }

    /**
     * Makes a memory of zeros. A shared one lasts until this store and all that import it are closed.
     *
     * @throws LimitException if there is no room for it
     */
    public Memory newMemory(ExternType.Memory type) {
        Size size = type.size();
        Limits limits = new Limits(size.minimum(), size.maximum(), size.is64(), type.isShared());
        return locked(() -> remember(new Memory(this, state.newMemory(limits))));
    }

    /**
     * Makes a table of nulls.
     *
     * @throws LimitException if there is no room for it
     */
    public Table newTable(ExternType.Table type) {
        return locked(() -> {
            Table table = Table.allocate(this, type);
            if (type.element() == WasmType.EXNREF) {
                state.heap().addRoot(table.address(), true);
            }
            return remember(table);
        });
    }

    /**
     * Makes a global.
     *
     * @throws IllegalArgumentException if the value is not of its type
     */
    public Global newGlobal(ExternType.Global type, @Nullable Object value) {
        return locked(() -> {
            long address = state.allocate(StoreRecord.SLOT_BYTES);
            values.write(type.value(), address, value);
            if (type.value() == WasmType.EXNREF) {
                state.heap().addRoot(address, false);
            }
            return remember(new Global(this, type, address));
        });
    }

    /** Makes a tag that differs from all others. */
    public Tag newTag(ExternType.Tag type) {
        Objects.requireNonNull(type);
        if (type.payload().size() > StoreRecord.SLOT_COUNT) {
            throw new LimitException("a tag has at most " + StoreRecord.SLOT_COUNT + " values, not "
                    + type.payload().size());
        }
        return locked(() -> remember(new Tag(this, type, null, state.allocate(Long.BYTES))));
    }

    /** Returns what is left of the time cap, if there is one. A host function that blocks should give up by then. */
    public Optional<Duration> timeLeft() {
        state.lock().requireOpen();
        long nanoseconds = state.nanosecondsLeft();
        return nanoseconds == Long.MAX_VALUE ? Optional.empty() : Optional.of(Duration.ofNanos(nanoseconds));
    }

    <T extends @Nullable Object> T locked(Supplier<T> action) {
        boolean isOutermost = state.lock().acquire();
        try {
            return action.get();
        } finally {
            state.lock().release(isOutermost);
        }
    }

    <T extends Extern> T remember(T extern) {
        externs.put(extern.address(), extern);
        return extern;
    }

    /** What is at an address. The type counts only if nothing has been seen there, which rules out an import. */
    Extern externAt(long address, ExternType type) {
        Extern known = externs.get(address);
        if (known != null) {
            return known;
        }
        if (type instanceof ExternType.Function function) {
            return remember(new WasmFunction(this, function, address));
        }
        if (type instanceof ExternType.Table table) {
            return remember(new Table(this, table, address));
        }
        if (type instanceof ExternType.Global global) {
            return remember(new Global(this, global, address));
        }
        return remember(new Memory(this, state.memoryAt(address)));
    }

    Tag tagAt(long address) {
        return (Tag) Objects.requireNonNull(externs.get(address));
    }

    WasmFunction functionAt(long descriptor) {
        Extern known = externs.get(descriptor);
        return (WasmFunction) (known != null ? known : externAt(descriptor, Types.of(state.typeOf(descriptor))));
    }

    /**
     * Frees all that the store holds. Segments of its memories become inaccessible. Closing it again does nothing.
     *
     * @throws IllegalStateException if a call is running, on any thread; the store then stays open
     */
    @Override
    public void close() {
        if (state.close()) {
            externs.clear();
            values.forget();
            for (Session session : wasiSessions) {
                session.close();
            }
        }
    }
}
