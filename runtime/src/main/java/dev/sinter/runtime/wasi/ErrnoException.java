package dev.sinter.runtime.wasi;

/** Ends a function with an error for the module. It never leaves this package. */
final class ErrnoException extends RuntimeException {
    final int errno;

    ErrnoException(int errno) {
        super(null, null, false, false);
        this.errno = errno;
    }

    static void require(boolean condition, int errno) {
        if (!condition) {
            throw new ErrnoException(errno);
        }
    }

    /** Passes on a system call's result unless it is a negated error number. */
    static long check(long result) {
        require(result >= 0, (int) -result);
        return result;
    }
}
