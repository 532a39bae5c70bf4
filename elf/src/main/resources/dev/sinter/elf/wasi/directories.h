/*
 * Listing a directory. A cookie is an index into a snapshot, which is taken when the module reads from the start. The
 * host's own cookies would not survive the module's 32-bit telldir, and an index into the live directory would skip
 * entries for a program that removes them as it goes.
 */

static inline int sinter_wasi_add_entries(sinter_wasi_descriptor *directory, DIR *listing) {
    for (size_t capacity = 0;; directory->entry_count++) {
        errno = 0;
        const struct dirent *found = readdir(listing);
        if (!found) return errno;
        if (directory->entry_count == capacity) {
            capacity = 2 * capacity + 16;
            void *larger = realloc(directory->entries, capacity * sizeof *directory->entries);
            if (!larger) return ENOMEM;
            directory->entries = (sinter_wasi_directory_entry *)larger;
        }
        sinter_wasi_directory_entry entry = {
            found->d_ino, sinter_wasi_file_type(DTTOIF(found->d_type)), strdup(found->d_name)};
        if (!entry.name) return ENOMEM;
        directory->entries[directory->entry_count] = entry;
    }
}

static inline int sinter_wasi_take_snapshot(sinter_wasi_descriptor *directory) {
    sinter_wasi_forget_entries(directory);
    int copy = fcntl(directory->host, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return errno;
    DIR *listing = fdopendir(copy);
    if (!listing) {
        close(copy);
        return ENOMEM;
    }
    rewinddir(listing);
    int error = sinter_wasi_add_entries(directory, listing);
    closedir(listing);
    if (error) sinter_wasi_forget_entries(directory);
    return error;
}

/* Copies as much as fits: a full buffer tells the module that there may be more. */
static inline size_t sinter_wasi_append(struct iovec buffer, size_t used, const void *bytes, size_t length) {
    if (length > buffer.iov_len - used) length = buffer.iov_len - used;
    memcpy((uint8_t *)buffer.iov_base + used, bytes, length);
    return used + length;
}

static inline int sinter_wasi_fd_readdir(sinter_wasi_request *call) {
    sinter_wasi_descriptor *directory = sinter_wasi_next_directory(call, SINTER_RIGHT_FD_READDIR);
    struct iovec buffer = sinter_wasi_next_buffer(call);
    uint64_t cookie = sinter_wasi_next_i64(call);
    uint8_t *result = sinter_wasi_next_region(call, 4);
    if (call->error) return call->error;
    int error = cookie && directory->entries ? 0 : sinter_wasi_take_snapshot(directory);
    if (error) return error;
    size_t used = 0;
    for (; cookie < directory->entry_count && used < buffer.iov_len; cookie++) {
        const sinter_wasi_directory_entry *entry = &directory->entries[cookie];
        size_t length = strlen(entry->name);
        uint64_t header[] = {cookie + 1, entry->inode, length | (uint64_t)entry->type << 32};
        used = sinter_wasi_append(buffer, used, header, sizeof header);
        used = sinter_wasi_append(buffer, used, entry->name, length);
    }
    sinter_wasi_store(result, 4, used);
    return 0;
}
