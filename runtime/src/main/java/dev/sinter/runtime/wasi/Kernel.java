package dev.sinter.runtime.wasi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Listing;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes system calls on one thread, and holds the memory and descriptors that they need until it is closed. */
final class Kernel implements AutoCloseable {
    static final int AT_FDCWD = -100;
    static final int AT_REMOVEDIR = 0x200;
    static final int AT_SYMLINK_FOLLOW = 0x400;
    static final int AT_EMPTY_PATH = 0x1000;

    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CREAT = 0x40;
    static final int O_EXCL = 0x80;
    static final int O_NOCTTY = 0x100;
    static final int O_TRUNC = 0x200;
    static final int O_APPEND = 0x400;
    static final int O_NONBLOCK = 0x800;
    static final int O_DSYNC = 0x1000;
    static final int O_DIRECTORY = 0x10000;
    static final int O_NOFOLLOW = 0x20000;
    static final int O_CLOEXEC = 0x80000;
    static final int O_SYNC = 0x101000;
    static final int O_PATH = 0x200000;

    static final int PATH_MAX = 4096;

    private static final int ARGUMENTS = 5;

    /**
     * Moves a number and five arguments from C's registers to the kernel's. To get errno from libc would take a second
     * kind of downcall, and linking that takes longer than many programs run.
     */
    private static final String SYSCALL = """
            89 f8      mov eax, edi
            48 89 f7   mov rdi, rsi
            48 89 d6   mov rsi, rdx
            48 89 ca   mov rdx, rcx
            4d 89 c2   mov r10, r8
            4d 89 c8   mov r8, r9
            45 31 c9   xor r9d, r9d
            0f 05      syscall
            c3         ret
            """;

    private static final long ENTRY = load();

    private final Arena arena = Arena.ofConfined();
    private final List<Integer> temporaries = new ArrayList<>();

    private static long load() {
        Pages page = Pages.map(Pages.SIZE, Pages.Access.WRITE);
        Raw.put(page.address(), Listing.bytes(SYSCALL));
        page.allow(Pages.Access.EXECUTE);
        return page.address();
    }

    /** Returns the result, or the negated error number. Missing arguments are 0. */
    long attempt(SystemCall call, long... arguments) {
        long[] all = Arrays.copyOf(arguments, ARGUMENTS);
        return Foreign.call(ENTRY, call.number, all[0], all[1], all[2], all[3], all[4]);
    }

    /** As {@link #attempt}, again whenever a signal interrupts it. */
    long complete(SystemCall call, long... arguments) {
        long result;
        do {
            result = attempt(call, arguments);
        } while (result == -Errno.EINTR);
        return result;
    }

    /** As {@link #complete}, but throws an error. */
    long run(SystemCall call, long... arguments) {
        return ErrnoException.check(complete(call, arguments));
    }

    MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, Long.BYTES);
    }

    /** The address of a structure with these fields. */
    long structure(long... fields) {
        return arena.allocateFrom(JAVA_LONG, fields).address();
    }

    /** The address of a C string. File names are bytes, which strings in this package hold one to a character. */
    long string(String bytes) {
        return arena.allocateFrom(JAVA_BYTE, (bytes + '\0').getBytes(StandardCharsets.ISO_8859_1))
                .address();
    }

    int closeLater(int descriptor) {
        temporaries.add(descriptor);
        return descriptor;
    }

    @Override
    public void close() {
        for (int descriptor : temporaries) {
            attempt(SystemCall.CLOSE, descriptor);
        }
        arena.close();
    }
}
