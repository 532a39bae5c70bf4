package dev.sinter.runtime.wasi;

/** Linux's error numbers, which the functions work with, and their translation for the module. */
final class Errno {
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EIO = 5;
    static final int EBADF = 9;
    static final int EAGAIN = 11;
    static final int EFAULT = 14;
    static final int EXDEV = 18;
    static final int ENOTDIR = 20;
    static final int EINVAL = 22;
    static final int EMFILE = 24;
    static final int ENAMETOOLONG = 36;
    static final int ENOTSOCK = 88;
    static final int ENOTSUP = 95;

    /** Linux has no such error. */
    static final int ENOTCAPABLE = 255;

    /** WASI numbers the same errors in the order of their names, from E2BIG to EXDEV, and then adds its own. */
    private static final int[] IN_WASI_ORDER = {
        0, 7, 13, 98, 99, 97, 11, 114, 9, 74, 16, 125, 10, 103, 111, 104, 35, 89, 33, 122, 17, 14, 27, 113, 43, 84, 115,
        4, 22, 5, 106, 21, 40, 24, 31, 90, 72, 36, 100, 102, 101, 23, 105, 19, 2, 8, 37, 67, 12, 42, 92, 28, 38, 107,
        20, 39, 131, 88, 95, 25, 6, 75, 130, 1, 32, 71, 93, 91, 34, 30, 29, 3, 116, 110, 26, 18, 255
    };

    private Errno() {}

    static int toWasi(int errno) {
        for (int code = 0; code < IN_WASI_ORDER.length; code++) {
            if (IN_WASI_ORDER[code] == errno) {
                return code;
            }
        }
        return toWasi(EIO);
    }
}
