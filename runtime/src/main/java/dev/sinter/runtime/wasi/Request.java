package dev.sinter.runtime.wasi;

import static dev.sinter.runtime.wasi.ErrnoException.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.StoreRecord;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/**
 * One call, whose arguments are read in their order. A function reads them all before it has any effect. Whatever comes
 * from the module's memory is copied before it is checked, since another thread may share that memory.
 */
final class Request {
    final Session session;
    final Kernel kernel;
    private final MemorySegment memory;
    private long nextSlot;

    Request(Session session, Kernel kernel, MemorySegment memory, long slots) {
        this.session = session;
        this.kernel = kernel;
        this.memory = memory;
        this.nextSlot = slots;
    }

    /** Writes a structure as fields of 8 bytes. */
    static void put(MemorySegment result, long... fields) {
        MemorySegment.copy(fields, 0, result, JAVA_LONG_UNALIGNED, 0, fields.length);
    }

    /** Writes a result of 4 bytes. */
    static void putSize(MemorySegment result, long size) {
        result.set(JAVA_INT_UNALIGNED, 0, (int) size);
    }

    /** Copies as much as fits after the bytes in use, and returns how many are in use then. */
    static long append(MemorySegment buffer, long used, MemorySegment bytes) {
        long length = Math.min(bytes.byteSize(), buffer.byteSize() - used);
        MemorySegment.copy(bytes, 0, buffer, used, length);
        return used + length;
    }

    long nextLong() {
        nextSlot += StoreRecord.SLOT_BYTES;
        return Raw.getLong(nextSlot - StoreRecord.SLOT_BYTES);
    }

    int nextInt() {
        return (int) nextLong();
    }

    /** An enumeration or a set of flags. */
    int nextAtMost(int largest) {
        int value = nextInt();
        require(Integer.compareUnsigned(value, largest) <= 0, Errno.EINVAL);
        return value;
    }

    /** The only way from an address of the module's to its memory. */
    MemorySegment region(int address, long bytes) {
        long start = Integer.toUnsignedLong(address);
        require(start + bytes <= memory.byteSize(), Errno.EFAULT);
        return memory.asSlice(start, bytes);
    }

    MemorySegment nextRegion(long bytes) {
        return region(nextInt(), bytes);
    }

    /** An address and a length. */
    MemorySegment nextBuffer() {
        return region(nextInt(), Integer.toUnsignedLong(nextInt()));
    }

    /** Returns the path's bytes, one to a character. */
    String nextPath() {
        MemorySegment text = nextBuffer();
        require(text.byteSize() < Kernel.PATH_MAX, Errno.ENAMETOOLONG);
        String path = new String(text.toArray(JAVA_BYTE), StandardCharsets.ISO_8859_1);
        require(path.indexOf(0) < 0, Errno.EINVAL);
        return path;
    }

    OpenFile nextFile(long rights) {
        OpenFile file = session.descriptors.get(nextInt());
        file.require(rights);
        return file;
    }

    OpenFile nextDirectory(long rights) {
        OpenFile directory = nextFile(Rights.NONE);
        require(directory.type == FileType.DIRECTORY, Errno.ENOTDIR);
        directory.require(rights);
        return directory;
    }
}
