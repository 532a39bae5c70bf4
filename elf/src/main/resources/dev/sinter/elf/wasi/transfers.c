/* Reading and writing, straight between a file and the module's memory. */

static int next_vectors(request *call, struct iovec vectors[static IOV_MAX]) {
    uint32_t address = next_i32(call);
    uint32_t count = next_at_most(call, IOV_MAX);
    const uint8_t *pairs = region(call, address, 8 * (uint64_t)count);
    for (uint32_t i = 0; i < count && !call->error; i++, pairs += 8) {
        uint32_t bytes = load(pairs + 4, 4);
        vectors[i] = (struct iovec){region(call, load(pairs, 4), bytes), bytes};
    }
    return count;
}

/* Linux moves less than 2 GiB in one call, so the count fits the result. */
static int transfer(request *call, uint64_t rights) {
    enum { AT_POSITION = -1 };
    descriptor *file = next_descriptor(call, rights);
    struct iovec vectors[IOV_MAX];
    int count = next_vectors(call, vectors);
    off_t offset = AT_POSITION;
    if (rights & RIGHT_FD_SEEK) {
        offset = next_i64(call);
        require(call, offset >= 0, EINVAL);
    }
    uint8_t *result = next_region(call, 4);
    if (call->error) return call->error;
    ssize_t bytes =
        TEMP_FAILURE_RETRY((rights & RIGHT_FD_READ ? preadv2 : pwritev2)(file->host, vectors, count, offset, 0));
    if (bytes < 0) return errno;
    store(result, 4, bytes);
    return 0;
}

static int wasi_fd_read(request *call) {
    return transfer(call, RIGHT_FD_READ);
}

static int wasi_fd_pread(request *call) {
    return transfer(call, RIGHT_FD_READ | RIGHT_FD_SEEK);
}

static int wasi_fd_write(request *call) {
    return transfer(call, RIGHT_FD_WRITE);
}

static int wasi_fd_pwrite(request *call) {
    return transfer(call, RIGHT_FD_WRITE | RIGHT_FD_SEEK);
}
