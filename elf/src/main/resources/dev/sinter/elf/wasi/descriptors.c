/* The module's table of descriptors, with their rights and flags. */

static uint8_t file_type(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFBLK: return TYPE_BLOCK;
    case S_IFCHR: return TYPE_CHARACTER;
    case S_IFDIR: return TYPE_DIRECTORY;
    case S_IFREG: return TYPE_REGULAR;
    case S_IFSOCK: return TYPE_SOCKET;
    case S_IFLNK: return TYPE_LINK;
    default: return TYPE_UNKNOWN;
    }
}

static int host_flags(uint32_t flags) {
    return (flags & FLAG_APPEND ? O_APPEND : 0) | (flags & FLAG_NONBLOCK ? O_NONBLOCK : 0)
        | (flags & FLAG_DSYNC ? O_DSYNC : 0) | (flags & (FLAG_RSYNC | FLAG_SYNC) ? O_SYNC : 0);
}

/* Describes a descriptor of the host's, with those of the rights that apply to its type. */
static descriptor describe(int host, uint64_t rights, uint64_t inheritable_rights) {
    struct stat status;
    uint8_t type = fstat(host, &status) ? TYPE_UNKNOWN : file_type(status.st_mode);
    rights &= type == TYPE_DIRECTORY ? DIRECTORY_RIGHTS : FILE_RIGHTS;
    /* This is how the module's own isatty knows a terminal. */
    if (type == TYPE_CHARACTER && isatty(host)) rights &= ~POSITION_RIGHTS;
    return (descriptor){
        .is_open = true,
        .is_owned = true,
        .type = type == TYPE_SOCKET ? TYPE_UNKNOWN : type,
        .host = host,
        .rights = rights,
        .inheritable_rights = type == TYPE_DIRECTORY ? inheritable_rights : 0,
    };
}

static void open_standard_streams(sinter_wasi *wasi) {
    for (int host = 0; host < STANDARD_STREAMS; host++) {
        int flags = fcntl(host, F_GETFL);
        if (flags < 0) continue;
        descriptor *stream = &wasi->descriptors[host];
        *stream = describe(host, STREAM_RIGHTS | (host == STDIN_FILENO ? RIGHT_FD_READ : RIGHT_FD_WRITE), 0);
        stream->is_owned = false;
        stream->flags = (flags & O_APPEND ? FLAG_APPEND : 0) | (flags & O_NONBLOCK ? FLAG_NONBLOCK : 0);
    }
}

/* The lowest free number from `first` on, or -1. */
static int free_number(const sinter_wasi *wasi, int first) {
    for (int number = first; number < MAX_DESCRIPTORS; number++) {
        if (!wasi->descriptors[number].is_open) return number;
    }
    return -1;
}

static void forget_entries(descriptor *directory) {
    while (directory->entry_count) free(directory->entries[--directory->entry_count]);
    free(directory->entries);
    directory->entries = NULL;
}

/* The number is free afterwards even if closing fails. */
static int release(descriptor *file) {
    forget_entries(file);
    free(file->folder_name);
    int error = file->is_owned ? outcome(close(file->host)) : 0;
    *file = (descriptor){0};
    return error;
}

static descriptor *find_descriptor(sinter_wasi *wasi, uint32_t number) {
    return number < MAX_DESCRIPTORS && wasi->descriptors[number].is_open ? &wasi->descriptors[number] : NULL;
}

static bool allows(const descriptor *file, uint64_t rights) {
    uint64_t implied = file->rights & RIGHT_FD_SEEK ? RIGHT_FD_TELL : 0;
    return !(rights & ~(file->rights | implied));
}

static descriptor *next_descriptor(request *call, uint64_t rights) {
    descriptor *file = find_descriptor(call->wasi, next_i32(call));
    require(call, file && allows(file, rights), file ? ENOTCAPABLE : EBADF);
    return file;
}

static descriptor *next_directory(request *call, uint64_t rights) {
    descriptor *directory = next_descriptor(call, 0);
    if (directory) {
        require(call, directory->type == TYPE_DIRECTORY, ENOTDIR);
        require(call, allows(directory, rights), ENOTCAPABLE);
    }
    return directory;
}

static const char *next_folder_name(request *call) {
    descriptor *folder = next_descriptor(call, 0);
    const char *name = folder ? folder->folder_name : NULL;
    require(call, name, EBADF);
    return name;
}

static int wasi_fd_close(request *call) {
    descriptor *file = next_descriptor(call, 0);
    return call->error ? call->error : release(file);
}

static int wasi_fd_renumber(request *call) {
    descriptor *from = next_descriptor(call, 0);
    descriptor *to = next_descriptor(call, 0);
    if (call->error || from == to) return call->error;
    release(to);
    *to = *from;
    *from = (descriptor){0};
    return 0;
}

static int wasi_fd_fdstat_get(request *call) {
    descriptor *file = next_descriptor(call, 0);
    uint8_t *result = next_region(call, 24);
    if (call->error) return call->error;
    store(result, 2, file->type);
    store(result + 2, 6, file->flags);
    store(result + 8, 8, file->rights);
    store(result + 16, 8, file->inheritable_rights);
    return 0;
}

/* Linux fixes the flags for synchronous writing when it opens a file, and ignores them here. */
static int wasi_fd_fdstat_set_flags(request *call) {
    enum { CHANGEABLE = FLAG_APPEND | FLAG_NONBLOCK };
    descriptor *file = next_descriptor(call, RIGHT_FD_FDSTAT_SET_FLAGS);
    uint32_t flags = next_at_most(call, ALL_FLAGS) & CHANGEABLE;
    if (call->error) return call->error;
    if (fcntl(file->host, F_SETFL, host_flags(flags))) return errno;
    file->flags = (file->flags & ~CHANGEABLE) | flags;
    return 0;
}

static int wasi_fd_fdstat_set_rights(request *call) {
    descriptor *file = next_descriptor(call, 0);
    uint64_t rights = next_i64(call);
    uint64_t inheritable_rights = next_i64(call);
    if (call->error) return call->error;
    if (!allows(file, rights) || inheritable_rights & ~file->inheritable_rights) return ENOTCAPABLE;
    file->rights = rights;
    file->inheritable_rights = inheritable_rights;
    return 0;
}

static int wasi_fd_prestat_get(request *call) {
    const char *name = next_folder_name(call);
    uint8_t *result = next_region(call, 8);
    if (call->error) return call->error;
    store(result, 4, 0);
    store(result + 4, 4, strlen(name));
    return 0;
}

static int wasi_fd_prestat_dir_name(request *call) {
    const char *name = next_folder_name(call);
    struct iovec buffer = next_buffer(call);
    if (call->error) return call->error;
    size_t length = strlen(name);
    if (length > buffer.iov_len) return ENAMETOOLONG;
    if (length) memcpy(buffer.iov_base, name, length);
    return 0;
}
