package dev.sinter.runtime.wasi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** What {@code fstat} says of a file. Times are in nanoseconds. */
record FileStatus(
        long device, long inode, FileType type, long links, long size, long accessed, long modified, long changed) {
    static final int BYTES = 64;
    static final FileStatus OF_JAVA_STREAM = new FileStatus(0, 0, FileType.UNKNOWN, 0, 0, 0, 0, 0);

    private static final int HOST_BYTES = 144;

    static FileStatus of(Kernel kernel, int host) {
        MemorySegment status = kernel.allocate(HOST_BYTES);
        kernel.run(SystemCall.FSTAT, host, status.address());
        return new FileStatus(
                status.get(JAVA_LONG, 0),
                status.get(JAVA_LONG, 8),
                FileType.ofHost(status.get(JAVA_INT, 24) >> 12),
                status.get(JAVA_LONG, 16),
                status.get(JAVA_LONG, 48),
                Clocks.nanoseconds(status, 72),
                Clocks.nanoseconds(status, 88),
                Clocks.nanoseconds(status, 104));
    }

    void write(MemorySegment result, FileType shownType) {
        Request.put(result, device, inode, shownType.code(), links, size, accessed, modified, changed);
    }
}
