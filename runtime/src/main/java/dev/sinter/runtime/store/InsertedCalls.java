package dev.sinter.runtime.store;

import dev.sinter.runtime.WasmException;
import dev.sinter.runtime.code.LoadedInstruments;
import dev.sinter.runtime.os.Raw;
import dev.sinter.runtime.trace.Log;
import dev.sinter.runtime.trace.Tracer;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.abi.StoreRecord;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Serves the inserted code of one store's images, and tells the trace when calls into the store begin and end. */
final class InsertedCalls {
    private final NativeStore store;
    private final long storeRecord;
    private final Long2ObjectMap<LoadedInstruments> byRecord = new Long2ObjectOpenHashMap<>();

    /** Inserted code stands where the optimiser saw no call, so a call into the store would upset its values. */
    private boolean isServing;

    private boolean wasReentered;

    InsertedCalls(NativeStore store, long storeRecord) {
        this.store = store;
        this.storeRecord = storeRecord;
    }

    void add(LoadedInstruments instruments) {
        byRecord.put(instruments.record(), instruments);
    }

    /** Returns the thread's log. */
    Log beginCall() {
        if (isServing) {
            wasReentered = true;
            throw reentry();
        }
        Log log = Log.own();
        Raw.putLong(storeRecord + StoreRecord.LOG, log.address());
        log.add(EventKind.CALL_IN.word(0));
        return log;
    }

    static void endCall(Log log, @Nullable WasmException trap) {
        if (trap != null) {
            log.add(EventKind.TRAP, String.valueOf(trap.getMessage()).getBytes(StandardCharsets.UTF_8));
        }
        log.add(EventKind.CALL_OVER.word(0));
        if (trap != null) {
            Tracer.afterTrap();
        }
    }

    void serve(long instance) throws Throwable {
        long request = Raw.getLong(storeRecord + StoreRecord.STACK_POINTER) + InsertedCall.DISTANCE;
        LoadedInstruments image = byRecord.get(Raw.getLong(request + InsertedCall.RECORD));
        int target = Raw.getInt(request + InsertedCall.TARGET);
        long arguments = request + InsertedCall.ARGUMENTS;
        isServing = true;
        wasReentered = false;
        try {
            switch (target) {
                case InsertedCall.PROBE -> image.raise(Raw.getInt(arguments));
                case InsertedCall.CUSTOM_EVENT -> image.raiseCustom(text(instance, arguments));
                default -> image.call(target, arguments);
            }
        } finally {
            isServing = false;
        }
        if (wasReentered) {
            throw reentry();
        }
    }

    void unwound(LoadedInstruments image, int offset) {
        isServing = true;
        wasReentered = false;
        try {
            image.raiseUnwound(offset);
        } finally {
            isServing = false;
        }
        if (wasReentered) {
            throw reentry();
        }
    }

    /** Switching a probe on must change no result, so bytes that are out of bounds give an empty text and no trap. */
    private byte[] text(long instance, long arguments) {
        long mask = Raw.getLong(arguments + 2L * Long.BYTES);
        long address = Raw.getLong(arguments) & mask;
        long length = Raw.getLong(arguments + Long.BYTES) & mask;
        long memory = store.instanceAt(instance).firstMemory();
        long size = memory == 0 ? 0 : Raw.getLong(memory + MemoryRecord.LENGTH);
        if (address < 0 || length <= 0 || length > size - address) {
            return new byte[0];
        }
        return Raw.get(
                Raw.getLong(memory + MemoryRecord.BASE) + address, (int) Math.min(length, EventKind.MOST_TEXT_BYTES));
    }

    private static IllegalStateException reentry() {
        return new IllegalStateException(
                "a probe's handler or a pass's callee called into the store that it interrupted");
    }
}
