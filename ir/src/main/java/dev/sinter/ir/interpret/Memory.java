package dev.sinter.ir.interpret;

import static dev.sinter.wasm.type.MemoryType.PAGE_SIZE;

import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.MemoryType;
import java.util.Arrays;

/** A linear memory of one or more instances. A page takes room only once it is written. Addresses are unsigned. */
public final class Memory implements External {
    private static final int MAX_PAGES = 65_536;
    private static final int MAX_PAGES_64 = 262_144;

    private final MemoryType type;
    private byte[][] pages;

    public Memory(MemoryType type) {
        this.type = type;
        pages = new byte[Sizes.initial(type.limits(), capacity(), "pages")][];
    }

    private int capacity() {
        return type.limits().is64() ? MAX_PAGES_64 : MAX_PAGES;
    }

    public MemoryType type() {
        return type;
    }

    public int pageCount() {
        return pages.length;
    }

    /** In bytes. */
    long length() {
        return (long) pages.length * PAGE_SIZE;
    }

    /** The page count before, or -1. */
    long grow(long increase) {
        int before = pages.length;
        if (!Sizes.canGrow(before, increase, type.limits(), capacity())) {
            return Sizes.GROWTH_FAILED;
        }
        pages = Arrays.copyOf(pages, before + (int) increase);
        return before;
    }

    void check(long address, long length) {
        Sizes.checkRange(address, length, length(), Trap.Kind.MEMORY_BOUNDS);
    }

    /** Up to eight bytes, zero-extended. */
    public long load(long address, int width) {
        check(address, width);
        long bits = 0;
        for (int i = width - 1; i >= 0; i--) {
            bits = bits << Byte.SIZE | Byte.toUnsignedLong(get(address + i));
        }
        return bits;
    }

    void store(long address, int width, long bits) {
        check(address, width);
        for (int i = 0; i < width; i++) {
            set(address + i, (byte) (bits >>> (i * Byte.SIZE)));
        }
    }

    void fill(long address, byte value, long length) {
        check(address, length);
        for (long i = 0; i < length; i++) {
            set(address + i, value);
        }
    }

    void copy(long address, Memory source, long from, long length) {
        check(address, length);
        source.check(from, length);
        for (long step = 0; step < length; step++) {
            long i = address <= from ? step : length - 1 - step;
            set(address + i, source.get(from + i));
        }
    }

    void initialize(long address, Slice segment, long from, long length) {
        check(address, length);
        Sizes.checkRange(from, length, segment.length(), Trap.Kind.MEMORY_BOUNDS);
        for (int i = 0; i < length; i++) {
            set(address + i, segment.source().bytes()[segment.start() + (int) from + i]);
        }
    }

    private byte get(long address) {
        byte[] page = pages[(int) (address / PAGE_SIZE)];
        return page == null ? 0 : page[(int) (address % PAGE_SIZE)];
    }

    private void set(long address, byte value) {
        int index = (int) (address / PAGE_SIZE);
        if (pages[index] == null) {
            pages[index] = new byte[PAGE_SIZE];
        }
        pages[index][(int) (address % PAGE_SIZE)] = value;
    }
}
