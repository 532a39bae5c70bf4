package dev.sinter.runtime;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.StoreRecord;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves values between Java and a store's memory. Its users hold the store's lock. {@link Handles} finds the getters and
 * setters of slots by their names.
 */
final class Values {
    private final Store store;
    private final long slots;

    /** An externref is one more than its object's index here. */
    private final List<Object> objects = new ArrayList<>();

    private final IdentityHashMap<Object, Integer> externrefs = new IdentityHashMap<>();

    Values(Store store) {
        this.store = store;
        this.slots = store.state.slot(0);
    }

    private long slot(int index) {
        return slots + (long) index * StoreRecord.SLOT_BYTES;
    }

    int getI32(int slot) {
        return Raw.getInt(slot(slot));
    }

    long getI64(int slot) {
        return Raw.getLong(slot(slot));
    }

    float getF32(int slot) {
        return Float.intBitsToFloat(getI32(slot));
    }

    double getF64(int slot) {
        return Double.longBitsToDouble(getI64(slot));
    }

    @Nullable
    Object get(int slot, WasmType type) {
        return read(type, slot(slot));
    }

    void set(int slot, int value) {
        Raw.putInt(slot(slot), value);
    }

    void set(int slot, long value) {
        Raw.putLong(slot(slot), value);
    }

    void set(int slot, float value) {
        set(slot, Float.floatToRawIntBits(value));
    }

    void set(int slot, double value) {
        set(slot, Double.doubleToRawLongBits(value));
    }

    void set(int slot, WasmType type, @Nullable Object value) {
        write(type, slot(slot), value);
    }

    @Nullable
    Object[] readSlots(List<WasmType> types) {
        @Nullable Object[] values = new Object[types.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = get(i, types.get(i));
        }
        return values;
    }

    void writeSlots(List<WasmType> types, @Nullable Object[] values) {
        checkCount(types, values);
        for (int i = 0; i < values.length; i++) {
            set(i, types.get(i), values[i]);
        }
    }

    @Nullable
    Object read(WasmType type, long address) {
        return switch (type) {
            case I32 -> Raw.getInt(address);
            case I64 -> Raw.getLong(address);
            case F32 -> Float.intBitsToFloat(Raw.getInt(address));
            case F64 -> Double.longBitsToDouble(Raw.getLong(address));
            case V128 -> new V128(Raw.getLong(address), Raw.getLong(address + Long.BYTES));
            case FUNCREF, EXTERNREF, EXNREF -> reference(type, Raw.getLong(address));
        };
    }

    private @Nullable Object reference(WasmType type, long bits) {
        if (bits == 0) {
            return null;
        }
        if (type == WasmType.EXNREF) {
            return store.state.heap().get(bits);
        }
        return type == WasmType.FUNCREF ? store.functionAt(bits) : objects.get((int) bits - 1);
    }

    void write(WasmType type, long address, @Nullable Object value) {
        switch (type) {
            case I32 -> Raw.putInt(address, as(Integer.class, type, value));
            case I64 -> Raw.putLong(address, as(Long.class, type, value));
            case F32 -> Raw.putInt(address, Float.floatToRawIntBits(as(Float.class, type, value)));
            case F64 -> Raw.putLong(address, Double.doubleToRawLongBits(as(Double.class, type, value)));
            case V128 -> {
                V128 vector = as(V128.class, type, value);
                Raw.putLong(address, vector.low());
                Raw.putLong(address + Long.BYTES, vector.high());
            }
            case FUNCREF, EXTERNREF, EXNREF -> Raw.putLong(address, bits(type, value));
        }
    }

    /** A reference as compiled code has it. */
    long bits(WasmType type, @Nullable Object reference) {
        if (reference == null) {
            return 0;
        }
        if (type == WasmType.EXTERNREF) {
            return externrefs.computeIfAbsent(reference, _ -> {
                objects.add(reference);
                return objects.size();
            });
        }
        if (type == WasmType.EXNREF) {
            ThrownException exception = as(ThrownException.class, type, reference);
            if (exception.tag().store != store) {
                throw new IllegalArgumentException("the exception belongs to another store");
            }
            return store.state.heap().add(exception);
        }
        WasmFunction function = as(WasmFunction.class, type, reference);
        if (function.store != store) {
            throw new IllegalArgumentException("the function belongs to another store");
        }
        return function.address();
    }

    static void check(List<WasmType> types, @Nullable Object[] values) {
        checkCount(types, values);
        for (int i = 0; i < values.length; i++) {
            WasmType type = types.get(i);
            if (values[i] != null || type.carrier().isPrimitive() || type == WasmType.V128) {
                as(MethodType.methodType(type.carrier()).wrap().returnType(), type, values[i]);
            }
        }
    }

    private static void checkCount(List<WasmType> types, @Nullable Object[] values) {
        if (values.length != types.size()) {
            throw new IllegalArgumentException("expected values of the types " + types + ", and got " + values.length);
        }
    }

    private static <T> T as(Class<T> box, WasmType type, @Nullable Object value) {
        if (value == null || !box.isInstance(value)) {
            throw new IllegalArgumentException("expected " + box.getSimpleName() + " for " + type + ", and got "
                    + (value == null ? "null" : value.getClass().getName()));
        }
        return box.cast(value);
    }

    void forget() {
        objects.clear();
        externrefs.clear();
    }
}
