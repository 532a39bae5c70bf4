package dev.sinter.runtime;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.TableRecord;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table of references, which are as {@link WasmType} says. */
public final class Table extends Extern {
    /** As engines have agreed. */
    private static final long MAX_ELEMENTS = 10_000_000;

    private final ExternType.Table declared;

    Table(Store store, ExternType.Table declared, long record) {
        super(store, record);
        this.declared = declared;
    }

    static Table allocate(Store store, ExternType.Table type) {
        long minimum = type.size().minimum();
        if (Long.compareUnsigned(minimum, MAX_ELEMENTS) > 0) {
            throw new LimitException(
                    "a table has at most " + MAX_ELEMENTS + " elements, not " + Long.toUnsignedString(minimum));
        }
        long maximum = type.size().maximum().orElse(MAX_ELEMENTS);
        long capacity = Long.compareUnsigned(maximum, MAX_ELEMENTS) < 0 ? maximum : MAX_ELEMENTS;
        long record = store.state.allocate(TableRecord.BYTES + capacity * Long.BYTES);
        Raw.putLong(record + TableRecord.BASE, record + TableRecord.BYTES);
        Raw.putLong(record + TableRecord.LENGTH, minimum);
        Raw.putLong(record + TableRecord.CAPACITY, capacity);
        return new Table(store, type, record);
    }

    @Override
    public ExternType.Table type() {
        Size limits = declared.size();
        return new ExternType.Table(new Size(size(), limits.maximum(), limits.is64()), declared.element());
    }

    /** Returns the number of elements. */
    public long size() {
        return store.locked(this::length);
    }

    /**
     * Returns an element.
     *
     * @throws IndexOutOfBoundsException if there is no such element
     */
    public @Nullable Object get(long index) {
        return store.<@Nullable Object>locked(
                () -> store.values.read(declared.element(), element(Objects.checkIndex(index, length()))));
    }

    /**
     * Sets an element.
     *
     * @throws IndexOutOfBoundsException if there is no such element
     * @throws IllegalArgumentException if the reference is not of the table's type
     */
    public void set(long index, @Nullable Object reference) {
        store.locked(() -> {
            store.values.write(declared.element(), element(Objects.checkIndex(index, length())), reference);
            return this;
        });
    }

    /**
     * Adds copies of a reference. Returns the earlier size, or -1 if there is no room.
     *
     * @throws IllegalArgumentException if the reference is not of the table's type
     */
    public long grow(long count, @Nullable Object reference) {
        return store.locked(() -> {
            long bits = store.values.bits(declared.element(), reference);
            long before = length();
            if (Long.compareUnsigned(count, Raw.getLong(address() + TableRecord.CAPACITY) - before) > 0) {
                return -1L;
            }
            for (long index = before; index < before + count; index++) {
                Raw.putLong(element(index), bits);
            }
            Raw.putLong(address() + TableRecord.LENGTH, before + count);
            return before;
        });
    }

    private long length() {
        return Raw.getLong(address() + TableRecord.LENGTH);
    }

    private long element(long index) {
        return Raw.getLong(address() + TableRecord.BASE) + index * Long.BYTES;
    }
}
