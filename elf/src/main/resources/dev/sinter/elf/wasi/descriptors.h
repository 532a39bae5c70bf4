/* The module's table of descriptors, with their rights and flags. */

static inline uint8_t sinter_wasi_file_type(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFBLK: return SINTER_WASI_TYPE_BLOCK;
    case S_IFCHR: return SINTER_WASI_TYPE_CHARACTER;
    case S_IFDIR: return SINTER_WASI_TYPE_DIRECTORY;
    case S_IFREG: return SINTER_WASI_TYPE_REGULAR;
    case S_IFSOCK: return SINTER_WASI_TYPE_SOCKET;
    case S_IFLNK: return SINTER_WASI_TYPE_LINK;
    default: return SINTER_WASI_TYPE_UNKNOWN;
    }
}

static inline int sinter_wasi_host_flags(uint32_t flags) {
    return (flags & SINTER_WASI_FLAG_APPEND ? O_APPEND : 0) | (flags & SINTER_WASI_FLAG_NONBLOCK ? O_NONBLOCK : 0)
        | (flags & SINTER_WASI_FLAG_DSYNC ? O_DSYNC : 0)
        | (flags & (SINTER_WASI_FLAG_RSYNC | SINTER_WASI_FLAG_SYNC) ? O_SYNC : 0);
}

/* Fills a free place with a descriptor of the host's, and those of the rights that apply to its type. */
static inline void sinter_wasi_describe(
    sinter_wasi_descriptor *file, int host, uint64_t rights, uint64_t inheritable_rights) {
    struct stat status;
    uint8_t type = sinter_wasi_file_type(fstat(host, &status) ? 0 : status.st_mode);
    rights &= type == SINTER_WASI_TYPE_DIRECTORY ? SINTER_DIRECTORY_RIGHTS : SINTER_FILE_RIGHTS;
    /* This is how the module's own isatty knows a terminal. */
    if (type == SINTER_WASI_TYPE_CHARACTER && isatty(host)) rights &= ~SINTER_POSITION_RIGHTS;
    if (type == SINTER_WASI_TYPE_SOCKET) type = SINTER_WASI_TYPE_UNKNOWN;
    file->is_open = file->is_owned = true;
    file->type = type;
    file->host = host;
    file->rights = rights;
    file->inheritable_rights = type == SINTER_WASI_TYPE_DIRECTORY ? inheritable_rights : 0;
}

static inline void sinter_wasi_open_standard_streams(sinter_wasi *wasi) {
    for (int host = 0; host < SINTER_WASI_STANDARD_STREAMS; host++) {
        int flags = fcntl(host, F_GETFL);
        if (flags < 0) continue;
        sinter_wasi_descriptor *stream = &wasi->descriptors[host];
        sinter_wasi_describe(
            stream, host, SINTER_STREAM_RIGHTS | (host == STDIN_FILENO ? SINTER_RIGHT_FD_READ : SINTER_RIGHT_FD_WRITE),
            0);
        stream->is_owned = false;
        stream->flags =
            (flags & O_APPEND ? SINTER_WASI_FLAG_APPEND : 0) | (flags & O_NONBLOCK ? SINTER_WASI_FLAG_NONBLOCK : 0);
    }
}

/* The lowest free number from `first` on, or -1. */
static inline int sinter_wasi_free_number(const sinter_wasi *wasi, int first) {
    for (int number = first; number < SINTER_WASI_MAX_DESCRIPTORS; number++) {
        if (!wasi->descriptors[number].is_open) return number;
    }
    return -1;
}

static inline void sinter_wasi_forget_entries(sinter_wasi_descriptor *directory) {
    while (directory->entry_count) free(directory->entries[--directory->entry_count].name);
    free(directory->entries);
    directory->entries = NULL;
}

/* The number is free afterwards even if closing fails. */
static inline int sinter_wasi_release(sinter_wasi_descriptor *file) {
    sinter_wasi_forget_entries(file);
    free(file->folder_name);
    int error = file->is_owned ? sinter_wasi_outcome(close(file->host)) : 0;
    memset(file, 0, sizeof *file);
    return error;
}

static inline sinter_wasi_descriptor *sinter_wasi_find_descriptor(sinter_wasi *wasi, uint32_t number) {
    return number < SINTER_WASI_MAX_DESCRIPTORS && wasi->descriptors[number].is_open ? &wasi->descriptors[number]
                                                                                     : NULL;
}

static inline bool sinter_wasi_allows(const sinter_wasi_descriptor *file, uint64_t rights) {
    uint64_t implied = file->rights & SINTER_RIGHT_FD_SEEK ? SINTER_RIGHT_FD_TELL : 0;
    return !(rights & ~(file->rights | implied));
}

static inline sinter_wasi_descriptor *sinter_wasi_next_descriptor(sinter_wasi_request *call, uint64_t rights) {
    sinter_wasi_descriptor *file = sinter_wasi_find_descriptor(call->wasi, sinter_wasi_next_i32(call));
    sinter_wasi_require(call, file && sinter_wasi_allows(file, rights), file ? SINTER_WASI_ENOTCAPABLE : EBADF);
    return file;
}

static inline sinter_wasi_descriptor *sinter_wasi_next_directory(sinter_wasi_request *call, uint64_t rights) {
    sinter_wasi_descriptor *directory = sinter_wasi_next_descriptor(call, 0);
    if (directory) {
        sinter_wasi_require(call, directory->type == SINTER_WASI_TYPE_DIRECTORY, ENOTDIR);
        sinter_wasi_require(call, sinter_wasi_allows(directory, rights), SINTER_WASI_ENOTCAPABLE);
    }
    return directory;
}

static inline const char *sinter_wasi_next_folder_name(sinter_wasi_request *call) {
    sinter_wasi_descriptor *folder = sinter_wasi_next_descriptor(call, 0);
    const char *name = folder ? folder->folder_name : NULL;
    sinter_wasi_require(call, name, EBADF);
    return name;
}

static inline int sinter_wasi_fd_close(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, 0);
    return call->error ? call->error : sinter_wasi_release(file);
}

static inline int sinter_wasi_fd_renumber(sinter_wasi_request *call) {
    sinter_wasi_descriptor *from = sinter_wasi_next_descriptor(call, 0);
    sinter_wasi_descriptor *to = sinter_wasi_next_descriptor(call, 0);
    if (call->error || from == to) return call->error;
    sinter_wasi_release(to);
    *to = *from;
    memset(from, 0, sizeof *from);
    return 0;
}

static inline int sinter_wasi_fd_fdstat_get(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, 0);
    uint8_t *result = sinter_wasi_next_region(call, 24);
    if (call->error) return call->error;
    sinter_wasi_store(result, 2, file->type);
    sinter_wasi_store(result + 2, 6, file->flags);
    sinter_wasi_store(result + 8, 8, file->rights);
    sinter_wasi_store(result + 16, 8, file->inheritable_rights);
    return 0;
}

/* Linux fixes the flags for synchronous writing when it opens a file, and ignores them here. */
static inline int sinter_wasi_fd_fdstat_set_flags(sinter_wasi_request *call) {
    const uint32_t changeable = SINTER_WASI_FLAG_APPEND | SINTER_WASI_FLAG_NONBLOCK;
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, SINTER_RIGHT_FD_FDSTAT_SET_FLAGS);
    uint32_t flags = sinter_wasi_next_at_most(call, SINTER_WASI_ALL_FLAGS) & changeable;
    if (call->error) return call->error;
    if (fcntl(file->host, F_SETFL, sinter_wasi_host_flags(flags))) return errno;
    file->flags = (file->flags & ~changeable) | flags;
    return 0;
}

static inline int sinter_wasi_fd_fdstat_set_rights(sinter_wasi_request *call) {
    sinter_wasi_descriptor *file = sinter_wasi_next_descriptor(call, 0);
    uint64_t rights = sinter_wasi_next_i64(call);
    uint64_t inheritable_rights = sinter_wasi_next_i64(call);
    if (call->error) return call->error;
    if (!sinter_wasi_allows(file, rights) || inheritable_rights & ~file->inheritable_rights)
        return SINTER_WASI_ENOTCAPABLE;
    file->rights = rights;
    file->inheritable_rights = inheritable_rights;
    return 0;
}

static inline int sinter_wasi_fd_prestat_get(sinter_wasi_request *call) {
    const char *name = sinter_wasi_next_folder_name(call);
    uint8_t *result = sinter_wasi_next_region(call, 8);
    if (call->error) return call->error;
    sinter_wasi_store(result, 4, 0);
    sinter_wasi_store(result + 4, 4, strlen(name));
    return 0;
}

static inline int sinter_wasi_fd_prestat_dir_name(sinter_wasi_request *call) {
    const char *name = sinter_wasi_next_folder_name(call);
    struct iovec buffer = sinter_wasi_next_buffer(call);
    if (call->error) return call->error;
    size_t length = strlen(name);
    if (length > buffer.iov_len) return ENAMETOOLONG;
    if (length) memcpy(buffer.iov_base, name, length);
    return 0;
}
