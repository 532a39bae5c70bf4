package dev.sinter.runtime.wasi;

import java.lang.foreign.MemorySegment;

/** The position, size, times and status of an open file. */
final class FileFunctions {
    /** WASI and Linux number the three origins alike. */
    static final int SEEK_SET = 0;

    private static final int SEEK_CUR = 1;
    private static final int SEEK_END = 2;

    /** Linux has the advice for sequential and for random access the other way round. */
    private static final int[] ADVICE = {0, 2, 1, 3, 4, 5};

    private FileFunctions() {}

    static void getStatus(Request call) {
        OpenFile file = call.nextFile(Rights.FD_FILESTAT_GET);
        MemorySegment result = call.nextRegion(FileStatus.BYTES);
        FileStatus status = file.isJavaStream() ? FileStatus.OF_JAVA_STREAM : FileStatus.of(call.kernel, file.host);
        status.write(result, file.type);
    }

    static void setSize(Request call) {
        call.kernel.run(SystemCall.FTRUNCATE, call.nextFile(Rights.FD_FILESTAT_SET_SIZE).host, call.nextLong());
    }

    static void setTimes(Request call) {
        call.kernel.run(
                SystemCall.UTIMENSAT, call.nextFile(Rights.FD_FILESTAT_SET_TIMES).host, 0, Clocks.nextTimes(call));
    }

    static void advise(Request call) {
        OpenFile file = call.nextFile(Rights.FD_ADVISE);
        long offset = call.nextLong();
        long length = call.nextLong();
        call.kernel.run(SystemCall.FADVISE64, file.host, offset, length, ADVICE[call.nextAtMost(ADVICE.length - 1)]);
    }

    static void allocate(Request call) {
        call.kernel.run(
                SystemCall.FALLOCATE, call.nextFile(Rights.FD_ALLOCATE).host, 0, call.nextLong(), call.nextLong());
    }

    static void synchroniseData(Request call) {
        call.kernel.run(SystemCall.FDATASYNC, call.nextFile(Rights.FD_DATASYNC).host);
    }

    static void synchronise(Request call) {
        call.kernel.run(SystemCall.FSYNC, call.nextFile(Rights.FD_SYNC).host);
    }

    static void seek(Request call) {
        seek(call, call.nextFile(Rights.FD_TELL), call.nextLong(), call.nextAtMost(SEEK_END));
    }

    static void tell(Request call) {
        seek(call, call.nextFile(Rights.FD_TELL), 0, SEEK_CUR);
    }

    private static void seek(Request call, OpenFile file, long offset, int origin) {
        MemorySegment result = call.nextRegion(Long.BYTES);
        if (offset != 0 || origin != SEEK_CUR) {
            file.require(Rights.FD_SEEK);
        }
        Request.put(result, call.kernel.run(SystemCall.LSEEK, file.host, offset, origin));
    }
}
