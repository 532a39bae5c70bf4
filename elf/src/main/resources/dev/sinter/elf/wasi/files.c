/* The position, size, times and status of an open file. */

enum { FILESTAT_BYTES = 64, FILESTAT_TYPE = 16 };

static int get_status(int host, uint8_t *result) {
    struct stat status;
    if (fstat(host, &status)) return errno;
    uint64_t fields[FILESTAT_BYTES / 8] = {
        status.st_dev,
        status.st_ino,
        file_type(status.st_mode),
        status.st_nlink,
        status.st_size,
        to_nanoseconds(status.st_atim),
        to_nanoseconds(status.st_mtim),
        to_nanoseconds(status.st_ctim),
    };
    memcpy(result, fields, sizeof fields);
    return 0;
}

static int wasi_fd_filestat_get(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_FILESTAT_GET);
    uint8_t *result = next_region(call, FILESTAT_BYTES);
    if (call->error) return call->error;
    int error = get_status(file->host, result);
    if (!error) result[FILESTAT_TYPE] = file->type;
    return error;
}

static int wasi_fd_filestat_set_size(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_FILESTAT_SET_SIZE);
    off_t size = next_i64(call);
    return call->error ? call->error : outcome(TEMP_FAILURE_RETRY(ftruncate(file->host, size)));
}

static int wasi_fd_filestat_set_times(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_FILESTAT_SET_TIMES);
    struct timespec times[2];
    next_times(call, times);
    return call->error ? call->error : outcome(futimens(file->host, times));
}

static int wasi_fd_advise(request *call) {
    static const int ADVICE[] = {
        POSIX_FADV_NORMAL,   POSIX_FADV_SEQUENTIAL, POSIX_FADV_RANDOM,
        POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED,   POSIX_FADV_NOREUSE,
    };
    descriptor *file = next_descriptor(call, RIGHT_FD_ADVISE);
    off_t offset = next_i64(call);
    off_t length = next_i64(call);
    uint32_t advice = next_at_most(call, COUNT(ADVICE) - 1);
    return call->error ? call->error : posix_fadvise(file->host, offset, length, ADVICE[advice]);
}

static int wasi_fd_allocate(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_ALLOCATE);
    off_t offset = next_i64(call);
    off_t length = next_i64(call);
    return call->error ? call->error : outcome(TEMP_FAILURE_RETRY(fallocate(file->host, 0, offset, length)));
}

static int wasi_fd_datasync(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_DATASYNC);
    return call->error ? call->error : outcome(TEMP_FAILURE_RETRY(fdatasync(file->host)));
}

static int wasi_fd_sync(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_SYNC);
    return call->error ? call->error : outcome(TEMP_FAILURE_RETRY(fsync(file->host)));
}

static int seek(request *call, descriptor *file, off_t offset, int whence) {
    uint8_t *result = next_region(call, 8);
    if (call->error) return call->error;
    if ((offset || whence != SEEK_CUR) && !allows(file, RIGHT_FD_SEEK)) return ENOTCAPABLE;
    off_t position = lseek(file->host, offset, whence);
    if (position < 0) return errno;
    store(result, 8, position);
    return 0;
}

/* WASI and Linux number the three origins alike. */
static int wasi_fd_seek(request *call) {
    descriptor *file = next_descriptor(call, RIGHT_FD_TELL);
    off_t offset = next_i64(call);
    return seek(call, file, offset, next_at_most(call, SEEK_END));
}

static int wasi_fd_tell(request *call) {
    return seek(call, next_descriptor(call, RIGHT_FD_TELL), 0, SEEK_CUR);
}
