package dev.sinter.runtime.store;

import dev.sinter.ir.eval.Trap;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.code.CodeRegion;
import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Listing;
import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Service;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.abi.StoreRecord;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one way from compiled code into Java, for all stores: {@link StoreRecord#HOST}. */
final class HostCalls {
    /**
     * Java must not overflow the thread's stack before {@link #serve} can catch that, or the JVM ends. Each method
     * demands 80 KB below its frame, so this first reads its way down 112 KB, in steps too short to miss the JVM's
     * guard pages. If it faults, the fault handler goes on at {@code full}.
     */
    private static final String GATE = """
            48 c7 c0 00 40 fe ff   mov rax, -0x1c000
            48 89 e1               mov rcx, rsp
            48 81 e9 00 20 00 00   probe: sub rcx, 0x2000
            84 01                  test [rcx], al
            48 05 00 20 00 00      add rax, 0x2000
            75 ef                  jnz probe
            ff 25 0f 00 00 00      jmp [serve]
            8b 05 11 00 00 00      full: mov eax, [exhausted]
            c3                     ret
            """;

    private static final int FULL = 0x21;
    private static final int SERVE = 0x30;
    private static final int EXHAUSTED = 0x38;

    private static final BitSet NUMBERS = new BitSet();

    /** The open stores, by number. A store's lock orders its registration before its calls. */
    private static volatile @Nullable NativeStore[] stores = new NativeStore[64];

    private static long gate;

    private HostCalls() {}

    static synchronized long address() {
        if (gate == 0) {
            byte[] code = ByteBuffer.allocate(EXHAUSTED + Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(Listing.bytes(GATE))
                    .putLong(SERVE, Foreign.expose(serveHandle()))
                    .putInt(EXHAUSTED, Status.of(Trap.Kind.STACK_EXHAUSTED))
                    .array();
            gate = CodeRegion.get().add(code, FULL).address();
        }
        return gate;
    }

    private static MethodHandle serveHandle() {
        try {
            return MethodHandles.lookup()
                    .findStatic(HostCalls.class, "serve", MethodType.methodType(int.class, long.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method to serve compiled code", e);
        }
    }

    static synchronized int register(NativeStore store) {
        int number = NUMBERS.nextClearBit(0);
        NUMBERS.set(number);
        if (number == stores.length) {
            stores = Arrays.copyOf(stores, 2 * number);
        }
        stores[number] = store;
        return number;
    }

    static synchronized void unregister(int number) {
        stores[number] = null;
        NUMBERS.clear(number);
    }

    static int serve(long instance, int request) {
        int number = Raw.getInt(Raw.getLong(instance + Context.STORE) + StoreRecord.OWNER);
        NativeStore store = Objects.requireNonNull(stores[number]);
        try {
            return request < 0 ? provide(store, instance, Service.of(request)) : callImport(store, instance, request);
        } catch (Throwable thrown) {
            return store.unwindFor(thrown);
        }
    }

    private static int callImport(NativeStore store, long instance, int function) throws Throwable {
        try {
            store.instanceAt(instance).callImport(function);
        } catch (ThrownException exception) {
            return store.isOutOfTime() ? Statuses.OUT_OF_TIME : store.unwinder().throwFromHost(exception);
        }
        return store.isOutOfTime() ? Statuses.OUT_OF_TIME : Status.OK;
    }

    private static int provide(NativeStore store, long instance, Service service) throws Throwable {
        return switch (service) {
            case INSERTED_CALL -> {
                store.insertedCalls().serve(instance);
                yield Status.OK;
            }
            case THROW -> store.unwinder().unwind();
            case CAPTURE -> store.unwinder().capture();
            case RESTORE -> store.unwinder().restore(Raw.getLong(store.slot(0)));
            case GROW, NOTIFY, WAIT32, WAIT64 -> serveMemory(store, service);
        };
    }

    private static int serveMemory(NativeStore store, Service service) {
        LinearMemory memory = store.memoryAt(Raw.getLong(store.slot(0)));
        long first = Raw.getLong(store.slot(1));
        long second = Raw.getLong(store.slot(2));
        return switch (service) {
            case GROW -> answer(store, memory.grow(first));
            case NOTIFY ->
                answer(store, memory.waiters().wake(memory.base() + first, Integer.toUnsignedLong((int) second)));
            case WAIT32 -> await(store, memory, first, second, Integer.BYTES);
            case WAIT64 -> await(store, memory, first, second, Long.BYTES);
            default -> throw new IllegalArgumentException(service + " has no memory");
        };
    }

    private static int await(NativeStore store, LinearMemory memory, long offset, long expected, int bytes) {
        long timeout = Raw.getLong(store.slot(3));
        long nanoseconds = Math.min(timeout < 0 ? Long.MAX_VALUE : timeout, store.nanosecondsLeft());
        try {
            int outcome = memory.waiters().await(memory.base() + offset, expected, bytes, nanoseconds);
            return store.nanosecondsLeft() == 0 ? Statuses.OUT_OF_TIME : answer(store, outcome);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Statuses.INTERRUPTED;
        }
    }

    private static int answer(NativeStore store, long result) {
        Raw.putLong(store.slot(0), result);
        return Status.OK;
    }
}
