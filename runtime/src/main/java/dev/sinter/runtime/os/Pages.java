package dev.sinter.runtime.os;

import dev.sinter.runtime.LimitException;
import it.unimi.dsi.fastutil.longs.LongConsumer;
import java.util.Objects;

/** A range of whole pages. They start as zeros, and take up memory only once they are written. */
public record Pages(long address, long bytes) {
    public static final int SIZE = 4096;

    private static final long MMAP = Foreign.find("mmap");
    private static final long MPROTECT = Foreign.find("mprotect");
    private static final long MREMAP = Foreign.find("mremap");
    private static final long MUNMAP = Foreign.find("munmap");

    private static final int PRIVATE_ANONYMOUS_NORESERVE = 0x4022;
    private static final int FIXED = 0x10;
    private static final int MAY_MOVE_TO_FIXED = 3;

    /** What may be done with a page. */
    public enum Access {
        NONE(0),
        READ(1),
        WRITE(3),
        EXECUTE(5);

        private final int protection;

        Access(int protection) {
            this.protection = protection;
        }
    }

    public static long roundUp(long bytes) {
        return (bytes + SIZE - 1) & -SIZE;
    }

    /** Maps at least this many bytes, and at least a page. */
    public static Pages map(long bytes, Access access) {
        long size = Math.max(SIZE, roundUp(bytes));
        long address = Foreign.call(MMAP, 0, size, access.protection, PRIVATE_ANONYMOUS_NORESERVE, -1, 0);
        if (address == -1) {
            throw refusal(size);
        }
        return new Pages(address, size);
    }

    public long end() {
        return address + bytes;
    }

    public Pages slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Pages(address + offset, length);
    }

    public void allow(Access access) {
        if (!tryAllow(access)) {
            throw refusal(bytes);
        }
    }

    public boolean tryAllow(Access access) {
        return (int) Foreign.call(MPROTECT, address, bytes, access.protection) == 0;
    }

    /**
     * Changes code that other threads may be running. {@code edit} is given the address of a copy that is not
     * executable; that is then made executable, and no longer writable, and is moved over the original in one step.
     */
    public void rewriteCode(LongConsumer edit) {
        Pages copy = map(bytes, Access.WRITE);
        Raw.copy(address, copy.address, bytes);
        edit.accept(copy.address);
        if (!copy.tryAllow(Access.EXECUTE)
                || Foreign.call(MREMAP, copy.address, bytes, bytes, MAY_MOVE_TO_FIXED, address, 0) != address) {
            copy.unmap();
            throw refusal(bytes);
        }
    }

    /** Gives back the memory, and keeps the addresses reserved. */
    public void discard() {
        Foreign.call(MMAP, address, bytes, Access.NONE.protection, PRIVATE_ANONYMOUS_NORESERVE | FIXED, -1, 0);
    }

    public void unmap() {
        Foreign.call(MUNMAP, address, bytes, 0);
    }

    private static LimitException refusal(long bytes) {
        return new LimitException("the system refused to map " + bytes + " bytes\n"
                + "  hint: close unused instances, or raise `ulimit -v` and vm.max_map_count");
    }
}
