package dev.sinter.runtime.wasi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists a directory. A cookie is an index into a snapshot, which is taken when the module reads from the start. The
 * host's own cookies would not survive the module's 32-bit {@code telldir}, and an index into the live directory would
 * skip entries for a program that removes them as it goes.
 */
final class Directories {
    record Entry(long inode, FileType type, MemorySegment name) {}

    private static final int BATCH_BYTES = 32 << 10;

    /** The fields of a {@code linux_dirent64}, which starts with the inode. */
    private static final int LENGTH = 16;

    private static final int TYPE = 18;
    private static final int NAME = 19;

    private Directories() {}

    static void read(Request call) {
        OpenFile directory = call.nextDirectory(Rights.FD_READDIR);
        MemorySegment buffer = call.nextBuffer();
        long cookie = call.nextLong();
        MemorySegment result = call.nextRegion(Integer.BYTES);
        if (cookie == 0 || directory.entries == null) {
            directory.entries = snapshot(call.kernel, directory.host);
        }
        List<Entry> entries = directory.entries;
        long used = 0;
        // The last entry may be cut short: a full buffer tells the module that there may be more.
        for (; cookie >= 0 && cookie < entries.size() && used < buffer.byteSize(); cookie++) {
            Entry entry = entries.get((int) cookie);
            long[] header = {
                cookie + 1,
                entry.inode(),
                entry.name().byteSize() | entry.type().code() << 32
            };
            used = Request.append(buffer, used, MemorySegment.ofArray(header));
            used = Request.append(buffer, used, entry.name());
        }
        Request.putSize(result, used);
    }

    private static List<Entry> snapshot(Kernel kernel, int host) {
        kernel.run(SystemCall.LSEEK, host, 0, FileFunctions.SEEK_SET);
        MemorySegment batch = kernel.allocate(BATCH_BYTES);
        List<Entry> entries = new ArrayList<>();
        while (true) {
            long size = kernel.complete(SystemCall.GETDENTS64, host, batch.address(), BATCH_BYTES);
            // A directory that has been removed is empty.
            if (size == -Errno.ENOENT || ErrnoException.check(size) == 0) {
                return entries;
            }
            for (long offset = 0; offset < size; offset += batch.get(JAVA_SHORT, offset + LENGTH)) {
                byte[] name = batch.getString(offset + NAME, StandardCharsets.ISO_8859_1)
                        .getBytes(StandardCharsets.ISO_8859_1);
                FileType type = FileType.ofHost(batch.get(JAVA_BYTE, offset + TYPE));
                entries.add(new Entry(batch.get(JAVA_LONG, offset), type, MemorySegment.ofArray(name)));
            }
        }
    }
}
