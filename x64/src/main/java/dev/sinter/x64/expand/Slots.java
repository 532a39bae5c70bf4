package dev.sinter.x64.expand;

import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.Service;
import dev.sinter.x64.abi.StoreRecord;

/** Reads and writes the store's slots, and calls the host with what they hold. */
final class Slots {
    private final Builder out;
    private final int store;

    /** Serves the code that follows the builder's position. */
    Slots(Builder out) {
        this.out = out;
        store = out.constantField(Context.STORE);
    }

    int get(int slot, int type) {
        return out.load(type, store, offset(slot));
    }

    void set(int slot, int value) {
        out.store(store, offset(slot), value);
    }

    /** One of the store's other fields. */
    int field(int offset) {
        return out.load(ValueType.I64, store, offset);
    }

    void setField(int offset, int value) {
        out.store(store, offset, value);
    }

    private static int offset(int slot) {
        return StoreRecord.SLOTS + slot * StoreRecord.SLOT_BYTES;
    }

    void callHost(int request) {
        out.call(Routine.CALL_HOST.symbol(), out.constant(ValueType.I32, request));
    }

    /** The result of a service whose arguments are integers, taken as unsigned. */
    int ask(Service service, int resultType, int... arguments) {
        for (int slot = 0; slot < arguments.length; slot++) {
            set(slot, out.widen(arguments[slot]));
        }
        callHost(service.request());
        return get(0, resultType);
    }
}
