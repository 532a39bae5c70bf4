/* Reading and writing, straight between a file and the module's memory. */

static inline int sinter_wasi_next_vectors(sinter_wasi_request *call, struct iovec vectors[SINTER_WASI_IOV_MAX]) {
    uint32_t address = sinter_wasi_next_i32(call);
    uint32_t count = sinter_wasi_next_at_most(call, SINTER_WASI_IOV_MAX);
    const uint8_t *pairs = sinter_wasi_region(call, address, 8 * (uint64_t)count);
    for (uint32_t i = 0; i < count && !call->error; i++, pairs += 8) {
        vectors[i].iov_len = sinter_wasi_load(pairs + 4, 4);
        vectors[i].iov_base = sinter_wasi_region(call, sinter_wasi_load(pairs, 4), vectors[i].iov_len);
    }
    return count;
}

/* Linux moves less than 2 GiB in one call, so the count fits the result. */
static inline int sinter_wasi_transfer(sinter_wasi_request *call, uint64_t rights) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, rights);
    struct iovec vectors[SINTER_WASI_IOV_MAX];
    long count = sinter_wasi_next_vectors(call, vectors);
    off_t offset = -1; /* The file's own position. */
    if (rights & SINTER_RIGHT_FD_SEEK) {
        offset = sinter_wasi_next_i64(call);
        sinter_wasi_require(call, offset >= 0, EINVAL);
    }
    uint8_t *result = sinter_wasi_next_region(call, 4);
    if (call->error) return call->error;
    long number = rights & SINTER_RIGHT_FD_READ ? SYS_preadv2 : SYS_pwritev2, bytes;
    SINTER_WASI_COMPLETE(bytes, syscall(number, (long)file->host, vectors, count, offset, 0L, 0L));
    if (bytes < 0) return errno;
    sinter_wasi_store(result, 4, bytes);
    return 0;
}

static inline int sinter_wasi_fd_read(sinter_wasi_request *call) {
    return sinter_wasi_transfer(call, SINTER_RIGHT_FD_READ);
}

static inline int sinter_wasi_fd_pread(sinter_wasi_request *call) {
    return sinter_wasi_transfer(call, SINTER_RIGHT_FD_READ | SINTER_RIGHT_FD_SEEK);
}

static inline int sinter_wasi_fd_write(sinter_wasi_request *call) {
    return sinter_wasi_transfer(call, SINTER_RIGHT_FD_WRITE);
}

static inline int sinter_wasi_fd_pwrite(sinter_wasi_request *call) {
    return sinter_wasi_transfer(call, SINTER_RIGHT_FD_WRITE | SINTER_RIGHT_FD_SEEK);
}
