/*
 * Reads a call's arguments, in their order. A bad one sets the request's error, which a function tests once, after the
 * last argument and before it has any effect. Whatever is read from the module's memory is copied before it is checked,
 * since another thread may share that memory.
 */

static uint64_t load(const uint8_t *place, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, place, bytes);
    return value;
}

static void store(uint8_t *place, size_t bytes, uint64_t value) {
    memcpy(place, &value, bytes);
}

static void require(request *call, bool condition, int error) {
    if (!condition && !call->error) call->error = error;
}

/* The errno of a system call's result, or 0. */
static int outcome(long result) {
    return result < 0 ? errno : 0;
}

static uint32_t wasi_error(int error) {
    enum { WASI_EIO = 29 };
    static const uint8_t IN_WASI_ORDER[] = {
        0, E2BIG, EACCES, EADDRINUSE, EADDRNOTAVAIL, EAFNOSUPPORT, EAGAIN, EALREADY, EBADF, EBADMSG, EBUSY, ECANCELED,
        ECHILD, ECONNABORTED, ECONNREFUSED, ECONNRESET, EDEADLK, EDESTADDRREQ, EDOM, EDQUOT, EEXIST, EFAULT, EFBIG,
        EHOSTUNREACH, EIDRM, EILSEQ, EINPROGRESS, EINTR, EINVAL, EIO, EISCONN, EISDIR, ELOOP, EMFILE, EMLINK, EMSGSIZE,
        EMULTIHOP, ENAMETOOLONG, ENETDOWN, ENETRESET, ENETUNREACH, ENFILE, ENOBUFS, ENODEV, ENOENT, ENOEXEC, ENOLCK,
        ENOLINK, ENOMEM, ENOMSG, ENOPROTOOPT, ENOSPC, ENOSYS, ENOTCONN, ENOTDIR, ENOTEMPTY, ENOTRECOVERABLE, ENOTSOCK,
        ENOTSUP, ENOTTY, ENXIO, EOVERFLOW, EOWNERDEAD, EPERM, EPIPE, EPROTO, EPROTONOSUPPORT, EPROTOTYPE, ERANGE, EROFS,
        ESPIPE, ESRCH, ESTALE, ETIMEDOUT, ETXTBSY, EXDEV, ENOTCAPABLE,
    };
    const uint8_t *found = memchr(IN_WASI_ORDER, error, sizeof IN_WASI_ORDER);
    return found && *found == error ? found - IN_WASI_ORDER : WASI_EIO;
}

static uint64_t next_i64(request *call) {
    call->next_slot += SLOT_BYTES;
    return load(call->next_slot - SLOT_BYTES, 8);
}

static uint32_t next_i32(request *call) {
    return (uint32_t)next_i64(call);
}

/* An enumeration or a set of flags. */
static uint32_t next_at_most(request *call, uint32_t largest) {
    uint32_t value = next_i32(call);
    require(call, value <= largest, EINVAL);
    return value;
}

/* The only way from an address of the module's to a pointer. */
static uint8_t *region(request *call, uint32_t address, uint64_t bytes) {
    require(call, address + bytes <= call->length, EFAULT);
    return call->error || !call->memory ? NULL : call->memory + address;
}

static uint8_t *next_region(request *call, uint64_t bytes) {
    return region(call, next_i32(call), bytes);
}

/* An address and a length. */
static struct iovec next_buffer(request *call) {
    uint32_t address = next_i32(call);
    uint32_t bytes = next_i32(call);
    return (struct iovec){region(call, address, bytes), bytes};
}

static void next_path(request *call, char path[static PATH_MAX]) {
    struct iovec text = next_buffer(call);
    require(call, text.iov_len < PATH_MAX, ENAMETOOLONG);
    size_t length = call->error ? 0 : text.iov_len;
    if (length) memcpy(path, text.iov_base, length);
    path[length] = 0;
    require(call, strlen(path) == length, EINVAL);
}

static struct timespec to_timespec(uint64_t nanoseconds) {
    return (struct timespec){nanoseconds / NANOSECONDS_PER_SECOND, nanoseconds % NANOSECONDS_PER_SECOND};
}

/* WASI's times are unsigned, so one before 1970 becomes 0. */
static uint64_t to_nanoseconds(struct timespec time) {
    return time.tv_sec < 0 ? 0 : (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

/* The times of access and modification, and then two flags for each that say how to set it. */
static void next_times(request *call, struct timespec times[static 2]) {
    enum { KEEP, GIVEN, NOW, BOTH };
    times[0] = to_timespec(next_i64(call));
    times[1] = to_timespec(next_i64(call));
    uint32_t flags = next_at_most(call, BOTH << 2 | BOTH);
    for (int i = 0; i < 2; i++) {
        uint32_t choice = flags >> 2 * i & BOTH;
        require(call, choice != BOTH, EINVAL);
        if (choice != GIVEN) times[i].tv_nsec = choice == NOW ? UTIME_NOW : UTIME_OMIT;
    }
}
