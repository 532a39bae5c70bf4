package dev.sinter.runtime.wasi;

/** The system calls in use, with their numbers on x86-64 Linux. */
enum SystemCall {
    WRITE(1),
    CLOSE(3),
    FSTAT(5),
    LSEEK(8),
    IOCTL(16),
    SCHED_YIELD(24),
    FCNTL(72),
    FSYNC(74),
    FDATASYNC(75),
    FTRUNCATE(77),
    GETDENTS64(217),
    FADVISE64(221),
    CLOCK_GETTIME(228),
    CLOCK_GETRES(229),
    OPENAT(257),
    MKDIRAT(258),
    UNLINKAT(263),
    RENAMEAT(264),
    LINKAT(265),
    SYMLINKAT(266),
    READLINKAT(267),
    PPOLL(271),
    UTIMENSAT(280),
    FALLOCATE(285),
    GETRANDOM(318),
    PREADV2(327),
    PWRITEV2(328),
    OPENAT2(437);

    final int number;

    SystemCall(int number) {
        this.number = number;
    }
}
