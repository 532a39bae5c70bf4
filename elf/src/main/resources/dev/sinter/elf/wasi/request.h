/*
 * Reads a call's arguments, in their order. A bad one sets the request's error, which a function tests once, after the
 * last argument and before it has any effect. Whatever is read from the module's memory is copied before it is checked,
 * since another thread may share that memory.
 */

static inline uint64_t sinter_wasi_load(const uint8_t *place, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, place, bytes);
    return value;
}

static inline void sinter_wasi_store(uint8_t *place, size_t bytes, uint64_t value) {
    memcpy(place, &value, bytes);
}

static inline void sinter_wasi_require(sinter_wasi_request *call, bool condition, int error) {
    if (!condition && !call->error) call->error = error;
}

/* The errno of a system call's result, or 0. */
static inline int sinter_wasi_outcome(long result) {
    return result < 0 ? errno : 0;
}

/* The outcome of a system call of a descriptor and up to three numbers, which a signal may interrupt. */
static inline int sinter_wasi_perform(long number, long host, long first, long second, long third) {
    long result;
    SINTER_WASI_COMPLETE(result, syscall(number, host, first, second, third));
    return sinter_wasi_outcome(result);
}

static inline uint32_t sinter_wasi_error(int error) {
    static const uint8_t in_wasi_order[] = {
        0,
        E2BIG,
        EACCES,
        EADDRINUSE,
        EADDRNOTAVAIL,
        EAFNOSUPPORT,
        EAGAIN,
        EALREADY,
        EBADF,
        EBADMSG,
        EBUSY,
        ECANCELED,
        ECHILD,
        ECONNABORTED,
        ECONNREFUSED,
        ECONNRESET,
        EDEADLK,
        EDESTADDRREQ,
        EDOM,
        EDQUOT,
        EEXIST,
        EFAULT,
        EFBIG,
        EHOSTUNREACH,
        EIDRM,
        EILSEQ,
        EINPROGRESS,
        EINTR,
        EINVAL,
        EIO,
        EISCONN,
        EISDIR,
        ELOOP,
        EMFILE,
        EMLINK,
        EMSGSIZE,
        EMULTIHOP,
        ENAMETOOLONG,
        ENETDOWN,
        ENETRESET,
        ENETUNREACH,
        ENFILE,
        ENOBUFS,
        ENODEV,
        ENOENT,
        ENOEXEC,
        ENOLCK,
        ENOLINK,
        ENOMEM,
        ENOMSG,
        ENOPROTOOPT,
        ENOSPC,
        ENOSYS,
        ENOTCONN,
        ENOTDIR,
        ENOTEMPTY,
        ENOTRECOVERABLE,
        ENOTSOCK,
        ENOTSUP,
        ENOTTY,
        ENXIO,
        EOVERFLOW,
        EOWNERDEAD,
        EPERM,
        EPIPE,
        EPROTO,
        EPROTONOSUPPORT,
        EPROTOTYPE,
        ERANGE,
        EROFS,
        ESPIPE,
        ESRCH,
        ESTALE,
        ETIMEDOUT,
        ETXTBSY,
        EXDEV,
        SINTER_WASI_ENOTCAPABLE,
    };
    const uint8_t *found = (const uint8_t *)memchr(in_wasi_order, error, sizeof in_wasi_order);
    return found && *found == error ? found - in_wasi_order : sinter_wasi_error(EIO);
}

static inline uint64_t sinter_wasi_next_i64(sinter_wasi_request *call) {
    call->next_slot += SINTER_WASI_SLOT_BYTES;
    return sinter_wasi_load(call->next_slot - SINTER_WASI_SLOT_BYTES, 8);
}

static inline uint32_t sinter_wasi_next_i32(sinter_wasi_request *call) {
    return (uint32_t)sinter_wasi_next_i64(call);
}

/* An enumeration or a set of flags. */
static inline uint32_t sinter_wasi_next_at_most(sinter_wasi_request *call, uint32_t largest) {
    uint32_t value = sinter_wasi_next_i32(call);
    sinter_wasi_require(call, value <= largest, EINVAL);
    return value;
}

/* The only way from an address of the module's to a pointer. */
static inline uint8_t *sinter_wasi_region(sinter_wasi_request *call, uint32_t address, uint64_t bytes) {
    sinter_wasi_require(call, address + bytes <= call->length, EFAULT);
    return call->error || !call->memory ? NULL : call->memory + address;
}

static inline uint8_t *sinter_wasi_next_region(sinter_wasi_request *call, uint64_t bytes) {
    return sinter_wasi_region(call, sinter_wasi_next_i32(call), bytes);
}

/* An address and a length. */
static inline struct iovec sinter_wasi_next_buffer(sinter_wasi_request *call) {
    uint32_t address = sinter_wasi_next_i32(call);
    uint32_t bytes = sinter_wasi_next_i32(call);
    struct iovec buffer = {sinter_wasi_region(call, address, bytes), bytes};
    return buffer;
}

static inline void sinter_wasi_next_path(sinter_wasi_request *call, char path[SINTER_WASI_PATH_MAX]) {
    struct iovec text = sinter_wasi_next_buffer(call);
    sinter_wasi_require(call, text.iov_len < SINTER_WASI_PATH_MAX, ENAMETOOLONG);
    size_t length = call->error ? 0 : text.iov_len;
    if (length) memcpy(path, text.iov_base, length);
    path[length] = 0;
    sinter_wasi_require(call, strlen(path) == length, EINVAL);
}

static inline struct timespec sinter_wasi_to_timespec(uint64_t nanoseconds) {
    struct timespec time;
    time.tv_sec = nanoseconds / SINTER_WASI_NANOSECONDS_PER_SECOND;
    time.tv_nsec = nanoseconds % SINTER_WASI_NANOSECONDS_PER_SECOND;
    return time;
}

/* WASI's times are unsigned, so one before 1970 becomes 0. */
static inline uint64_t sinter_wasi_to_nanoseconds(struct timespec time) {
    return time.tv_sec < 0 ? 0 : (uint64_t)time.tv_sec * SINTER_WASI_NANOSECONDS_PER_SECOND + time.tv_nsec;
}

/* The times of access and modification, and then two flags for each that say how to set it. */
static inline void sinter_wasi_next_times(sinter_wasi_request *call, struct timespec times[2]) {
    const uint32_t given = 1, present = 2, both = given | present;
    times[0] = sinter_wasi_to_timespec(sinter_wasi_next_i64(call));
    times[1] = sinter_wasi_to_timespec(sinter_wasi_next_i64(call));
    uint32_t flags = sinter_wasi_next_at_most(call, both << 2 | both);
    for (int i = 0; i < 2; i++) {
        uint32_t choice = flags >> 2 * i & both;
        sinter_wasi_require(call, choice != both, EINVAL);
        if (choice != given) times[i].tv_nsec = choice == present ? UTIME_NOW : UTIME_OMIT;
    }
}
