/*
 * Listing a directory. A cookie is an index into a snapshot, which is taken when the module reads from the start. The
 * host's own cookies would not survive the module's 32-bit telldir, and an index into the live directory would skip
 * entries for a program that removes them as it goes.
 */

static int take_snapshot(descriptor *directory) {
    forget_entries(directory);
    int count = scandirat(directory->host, ".", &directory->entries, NULL, NULL);
    if (count < 0) return errno;
    directory->entry_count = count;
    return 0;
}

/* Copies as much as fits: a full buffer tells the module that there may be more. */
static size_t append(struct iovec buffer, size_t used, const void *bytes, size_t length) {
    if (length > buffer.iov_len - used) length = buffer.iov_len - used;
    memcpy((uint8_t *)buffer.iov_base + used, bytes, length);
    return used + length;
}

static int wasi_fd_readdir(request *call) {
    descriptor *directory = next_directory(call, RIGHT_FD_READDIR);
    struct iovec buffer = next_buffer(call);
    uint64_t cookie = next_i64(call);
    uint8_t *result = next_region(call, 4);
    if (call->error) return call->error;
    int error = cookie && directory->entries ? 0 : take_snapshot(directory);
    if (error) return error;
    size_t used = 0;
    for (; cookie < (uint64_t)directory->entry_count && used < buffer.iov_len; cookie++) {
        const struct dirent *entry = directory->entries[cookie];
        size_t length = strlen(entry->d_name);
        uint64_t header[] = {cookie + 1, entry->d_ino, length | (uint64_t)file_type(DTTOIF(entry->d_type)) << 32};
        used = append(buffer, used, header, sizeof header);
        used = append(buffer, used, entry->d_name, length);
    }
    store(result, 4, used);
    return 0;
}
