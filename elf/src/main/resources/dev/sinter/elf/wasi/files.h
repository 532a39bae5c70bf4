/* The position, size, times and status of an open file. */

enum { SINTER_WASI_FILESTAT_BYTES = 64, SINTER_WASI_FILESTAT_TYPE = 16 };

static inline int sinter_wasi_get_status(int host, uint8_t *result) {
    struct stat status;
    if (fstat(host, &status)) return errno;
    uint64_t fields[SINTER_WASI_FILESTAT_BYTES / 8] = {
        status.st_dev,
        status.st_ino,
        sinter_wasi_file_type(status.st_mode),
        status.st_nlink,
        (uint64_t)status.st_size,
        sinter_wasi_to_nanoseconds(status.st_atim),
        sinter_wasi_to_nanoseconds(status.st_mtim),
        sinter_wasi_to_nanoseconds(status.st_ctim),
    };
    memcpy(result, fields, sizeof fields);
    return 0;
}

static inline int sinter_wasi_fd_filestat_get(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_FILESTAT_GET);
    uint8_t *result = sinter_wasi_next_region(call, SINTER_WASI_FILESTAT_BYTES);
    if (call->error) return call->error;
    int error = sinter_wasi_get_status(file->host, result);
    if (!error) result[SINTER_WASI_FILESTAT_TYPE] = file->type;
    return error;
}

static inline int sinter_wasi_fd_filestat_set_size(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_FILESTAT_SET_SIZE);
    off_t size = sinter_wasi_next_i64(call);
    return call->error ? call->error : sinter_wasi_perform(SYS_ftruncate, file->host, size, 0, 0);
}

static inline int sinter_wasi_fd_filestat_set_times(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_FILESTAT_SET_TIMES);
    struct timespec times[2];
    sinter_wasi_next_times(call, times);
    return call->error ? call->error : sinter_wasi_outcome(futimens(file->host, times));
}

static inline int sinter_wasi_fd_advise(sinter_wasi_request *call) {
    static const int host_advice[] = {
        POSIX_FADV_NORMAL,   POSIX_FADV_SEQUENTIAL, POSIX_FADV_RANDOM,
        POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED,   POSIX_FADV_NOREUSE,
    };
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_ADVISE);
    off_t offset = sinter_wasi_next_i64(call);
    off_t length = sinter_wasi_next_i64(call);
    uint32_t advice = sinter_wasi_next_at_most(call, sizeof host_advice / sizeof *host_advice - 1);
    return call->error ? call->error : posix_fadvise(file->host, offset, length, host_advice[advice]);
}

static inline int sinter_wasi_fd_allocate(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_ALLOCATE);
    off_t offset = sinter_wasi_next_i64(call);
    off_t length = sinter_wasi_next_i64(call);
    return call->error ? call->error : sinter_wasi_perform(SYS_fallocate, file->host, 0, offset, length);
}

static inline int sinter_wasi_fd_datasync(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_DATASYNC);
    return call->error ? call->error : sinter_wasi_perform(SYS_fdatasync, file->host, 0, 0, 0);
}

static inline int sinter_wasi_fd_sync(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_SYNC);
    return call->error ? call->error : sinter_wasi_perform(SYS_fsync, file->host, 0, 0, 0);
}

static inline int sinter_wasi_seek(sinter_wasi_request *call, sinter_wasi_descriptor *file, off_t offset, int whence) {
    uint8_t *result = sinter_wasi_next_region(call, 8);
    if (call->error) return call->error;
    if ((offset || whence != SEEK_CUR) && !sinter_wasi_allows(file, SINTER_RIGHT_FD_SEEK))
        return SINTER_WASI_ENOTCAPABLE;
    off_t position = lseek(file->host, offset, whence);
    if (position < 0) return errno;
    sinter_wasi_store(result, 8, position);
    return 0;
}

/* WASI and Linux number the three origins alike. */
static inline int sinter_wasi_fd_seek(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_TELL);
    off_t offset = sinter_wasi_next_i64(call);
    return sinter_wasi_seek(call, file, offset, sinter_wasi_next_at_most(call, SEEK_END));
}

static inline int sinter_wasi_fd_tell(sinter_wasi_request *call) {
    return sinter_wasi_seek(call, sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_TELL), 0, SEEK_CUR);
}
