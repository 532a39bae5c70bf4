package dev.sinter.runtime.wasi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The module's open files, by number. */
final class DescriptorTable {
    static final int STANDARD_STREAMS = 3;
    static final int CAPACITY = 1024;

    private final @Nullable OpenFile[] files = new OpenFile[CAPACITY];

    @Nullable
    OpenFile find(int number) {
        return Integer.compareUnsigned(number, CAPACITY) < 0 ? files[number] : null;
    }

    OpenFile get(int number) {
        OpenFile file = find(number);
        if (file == null) {
            throw new ErrnoException(Errno.EBADF);
        }
        return file;
    }

    void set(int number, @Nullable OpenFile file) {
        files[number] = file;
    }

    /** The lowest free number from {@code first} on. */
    int freeNumber(int first) {
        for (int number = first; number < CAPACITY; number++) {
            if (files[number] == null) {
                return number;
            }
        }
        throw new ErrnoException(Errno.EMFILE);
    }

    void closeAll(Kernel kernel) {
        for (OpenFile file : files) {
            if (file != null) {
                file.close(kernel);
            }
        }
        Arrays.fill(files, null);
    }
}
