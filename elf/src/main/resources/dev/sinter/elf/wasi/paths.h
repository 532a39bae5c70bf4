/*
 * The functions that take paths, and what keeps them beneath their directory.
 *
 * Only sinter_wasi_open_beneath resolves a path, and there the kernel refuses any step that leaves the directory. A
 * function then acts on the descriptor that it got, so no later change to the tree can redirect it. One that makes,
 * removes or renames an entry opens the parent in this way, and passes the last name to a system call that never
 * follows it.
 */

/* The kernel gives up on a path with .. if anything on the system is renamed meanwhile. */
enum { SINTER_WASI_RESOLUTION_ATTEMPTS = 1024 };

/* Returns -1 if the request has failed, now or before. */
static inline int sinter_wasi_open_beneath(
    sinter_wasi_request *call, const sinter_wasi_descriptor *directory, const char *path, int flags) {
    if (call->error) return -1;
    const uint64_t no_magic_links = 2, beneath = 8;
    uint64_t how[] = {(uint64_t)flags | O_CLOEXEC, flags & O_CREAT ? 0666u : 0, beneath | no_magic_links};
    int host, attempts = 0;
    do {
        SINTER_WASI_COMPLETE(host, syscall(SYS_openat2, (long)directory->host, path, how, sizeof how));
    } while (host < 0 && errno == EAGAIN && ++attempts < SINTER_WASI_RESOLUTION_ATTEMPTS);
    sinter_wasi_require(call, host >= 0, errno == EXDEV ? (int)SINTER_WASI_ENOTCAPABLE : errno);
    return host;
}

static inline void sinter_wasi_close_if_open(const int *host) {
    if (*host >= 0) close(*host);
}

#define SINTER_WASI_SCOPED __attribute__((cleanup(sinter_wasi_close_if_open)))

typedef struct {
    sinter_wasi_descriptor *directory;
    /* O_NOFOLLOW or 0. */
    int lookup;
    char path[SINTER_WASI_PATH_MAX];
    /* After sinter_wasi_open_parent, the entry's name there, with any trailing slashes. */
    const char *name;
} sinter_wasi_location;

/* A directory and a path. */
static inline void sinter_wasi_next_entry(sinter_wasi_request *call, sinter_wasi_location *place, uint64_t rights) {
    place->directory = sinter_wasi_next_directory(call, rights);
    place->lookup = O_NOFOLLOW;
    sinter_wasi_next_path(call, place->path);
}

/* A directory, whether to follow a symbolic link at the end, and a path. */
static inline void sinter_wasi_next_lookup(sinter_wasi_request *call, sinter_wasi_location *place, uint64_t rights) {
    place->directory = sinter_wasi_next_directory(call, rights);
    place->lookup = sinter_wasi_next_at_most(call, 1) ? 0 : O_NOFOLLOW;
    sinter_wasi_next_path(call, place->path);
}

static inline int sinter_wasi_open_object(sinter_wasi_request *call, const sinter_wasi_location *place) {
    return sinter_wasi_open_beneath(call, place->directory, place->path, SINTER_WASI_O_PATH | place->lookup);
}

static inline int sinter_wasi_open_parent(sinter_wasi_request *call, sinter_wasi_location *place) {
    char *path = place->path;
    size_t end = strlen(path);
    while (end && path[end - 1] == '/') end--;
    size_t start = end;
    while (start && path[start - 1] != '/') start--;
    char parent[SINTER_WASI_PATH_MAX] = ".";
    place->name = path + start;
    if (!end || (end - start == 2 && path[start] == '.' && path[start + 1] == '.')) {
        /* The root and .. may lie outside, so they are resolved too. */
        strcpy(parent, path);
        place->name = ".";
    } else if (start) {
        memcpy(parent, path, start);
    }
    return sinter_wasi_open_beneath(call, place->directory, parent, SINTER_WASI_O_PATH | O_DIRECTORY);
}

enum {
    SINTER_WASI_OPEN_CREATE = 1,
    SINTER_WASI_OPEN_DIRECTORY = 2,
    SINTER_WASI_OPEN_EXCLUSIVE = 4,
    SINTER_WASI_OPEN_TRUNCATE = 8,
    SINTER_WASI_ALL_OPEN_FLAGS = 15
};

static inline int sinter_wasi_host_open_flags(uint32_t how, uint64_t rights) {
    int access = !(rights & SINTER_WRITING_RIGHTS) ? O_RDONLY : rights & SINTER_READING_RIGHTS ? O_RDWR : O_WRONLY;
    return access | O_NOCTTY | (how & SINTER_WASI_OPEN_CREATE ? O_CREAT : 0)
        | (how & SINTER_WASI_OPEN_DIRECTORY ? O_DIRECTORY : 0) | (how & SINTER_WASI_OPEN_EXCLUSIVE ? O_EXCL : 0)
        | (how & SINTER_WASI_OPEN_TRUNCATE ? O_TRUNC : 0);
}

static inline int sinter_wasi_path_open(sinter_wasi_request *call) {
    sinter_wasi_location place;
    sinter_wasi_next_lookup(call, &place, SINTER_RIGHT_PATH_OPEN);
    uint32_t how = sinter_wasi_next_at_most(call, SINTER_WASI_ALL_OPEN_FLAGS);
    uint64_t rights = sinter_wasi_next_i64(call) & SINTER_ALL_RIGHTS;
    uint64_t inheritable_rights = sinter_wasi_next_i64(call) & SINTER_ALL_RIGHTS;
    uint32_t flags = sinter_wasi_next_at_most(call, SINTER_WASI_ALL_FLAGS);
    uint8_t *result = sinter_wasi_next_region(call, 4);
    if (call->error) return call->error;
    uint64_t needed = (how & SINTER_WASI_OPEN_CREATE ? SINTER_RIGHT_PATH_CREATE_FILE : 0)
        | (how & SINTER_WASI_OPEN_TRUNCATE ? SINTER_RIGHT_PATH_FILESTAT_SET_SIZE : 0);
    if (!sinter_wasi_allows(place.directory, needed)) return SINTER_WASI_ENOTCAPABLE;
    if ((rights | inheritable_rights) & ~place.directory->inheritable_rights) return SINTER_WASI_ENOTCAPABLE;
    if (how & SINTER_WASI_OPEN_CREATE && how & SINTER_WASI_OPEN_DIRECTORY) return EINVAL;
    int number = sinter_wasi_free_number(call->wasi, 0);
    if (number < 0) return EMFILE;
    int mode = sinter_wasi_host_open_flags(how, rights) | sinter_wasi_host_flags(flags) | place.lookup;
    int host = sinter_wasi_open_beneath(call, place.directory, place.path, mode);
    if (call->error) return call->error;
    sinter_wasi_describe(&call->wasi->descriptors[number], host, rights, inheritable_rights);
    call->wasi->descriptors[number].flags = flags;
    sinter_wasi_store(result, 4, number);
    return 0;
}

static inline int sinter_wasi_path_filestat_get(sinter_wasi_request *call) {
    sinter_wasi_location place;
    sinter_wasi_next_lookup(call, &place, SINTER_RIGHT_PATH_FILESTAT_GET);
    uint8_t *result = sinter_wasi_next_region(call, SINTER_WASI_FILESTAT_BYTES);
    SINTER_WASI_SCOPED int object = sinter_wasi_open_object(call, &place);
    return call->error ? call->error : sinter_wasi_get_status(object, result);
}

static inline int sinter_wasi_path_filestat_set_times(sinter_wasi_request *call) {
    sinter_wasi_location place;
    sinter_wasi_next_lookup(call, &place, SINTER_RIGHT_PATH_FILESTAT_SET_TIMES);
    struct timespec times[2];
    sinter_wasi_next_times(call, times);
    SINTER_WASI_SCOPED int object = sinter_wasi_open_object(call, &place);
    return call->error ? call->error : sinter_wasi_outcome(utimensat(object, "", times, SINTER_WASI_AT_EMPTY_PATH));
}

static inline int sinter_wasi_path_readlink(sinter_wasi_request *call) {
    sinter_wasi_location place;
    sinter_wasi_next_entry(call, &place, SINTER_RIGHT_PATH_READLINK);
    struct iovec buffer = sinter_wasi_next_buffer(call);
    uint8_t *result = sinter_wasi_next_region(call, 4);
    SINTER_WASI_SCOPED int object = sinter_wasi_open_object(call, &place);
    if (call->error) return call->error;
    char target[SINTER_WASI_PATH_MAX];
    ssize_t length = readlinkat(object, "", target, sizeof target);
    /* With an empty path, this is how Linux says that the object is no link. */
    if (length < 0) return errno == ENOENT ? EINVAL : errno;
    sinter_wasi_store(result, 4, sinter_wasi_append(buffer, 0, target, length));
    return 0;
}

static inline int sinter_wasi_path_create_directory(sinter_wasi_request *call) {
    sinter_wasi_location place;
    sinter_wasi_next_entry(call, &place, SINTER_RIGHT_PATH_CREATE_DIRECTORY);
    SINTER_WASI_SCOPED int parent = sinter_wasi_open_parent(call, &place);
    return call->error ? call->error : sinter_wasi_outcome(mkdirat(parent, place.name, 0777));
}

static inline int sinter_wasi_remove_entry(sinter_wasi_request *call, uint64_t rights, int flags) {
    sinter_wasi_location place;
    sinter_wasi_next_entry(call, &place, rights);
    SINTER_WASI_SCOPED int parent = sinter_wasi_open_parent(call, &place);
    return call->error ? call->error : sinter_wasi_outcome(unlinkat(parent, place.name, flags));
}

static inline int sinter_wasi_path_remove_directory(sinter_wasi_request *call) {
    return sinter_wasi_remove_entry(call, SINTER_RIGHT_PATH_REMOVE_DIRECTORY, AT_REMOVEDIR);
}

static inline int sinter_wasi_path_unlink_file(sinter_wasi_request *call) {
    return sinter_wasi_remove_entry(call, SINTER_RIGHT_PATH_UNLINK_FILE, 0);
}

static inline int sinter_wasi_path_rename(sinter_wasi_request *call) {
    sinter_wasi_location from, to;
    sinter_wasi_next_entry(call, &from, SINTER_RIGHT_PATH_RENAME_SOURCE);
    sinter_wasi_next_entry(call, &to, SINTER_RIGHT_PATH_RENAME_TARGET);
    SINTER_WASI_SCOPED int old_parent = sinter_wasi_open_parent(call, &from);
    SINTER_WASI_SCOPED int new_parent = sinter_wasi_open_parent(call, &to);
    return call->error ? call->error : sinter_wasi_outcome(renameat(old_parent, from.name, new_parent, to.name));
}

/* Linking a descriptor itself takes a privilege, which its name in /proc does not. */
static inline int sinter_wasi_path_link(sinter_wasi_request *call) {
    sinter_wasi_location from, to;
    sinter_wasi_next_lookup(call, &from, SINTER_RIGHT_PATH_LINK_SOURCE);
    sinter_wasi_next_entry(call, &to, SINTER_RIGHT_PATH_LINK_TARGET);
    SINTER_WASI_SCOPED int object = sinter_wasi_open_object(call, &from);
    SINTER_WASI_SCOPED int parent = sinter_wasi_open_parent(call, &to);
    if (call->error) return call->error;
    char source[48];
    snprintf(source, sizeof source, "/proc/thread-self/fd/%d", object);
    return sinter_wasi_outcome(linkat(AT_FDCWD, source, parent, to.name, AT_SYMLINK_FOLLOW));
}

/* The module could never follow an absolute link, but other programs would. */
static inline int sinter_wasi_path_symlink(sinter_wasi_request *call) {
    char target[SINTER_WASI_PATH_MAX];
    sinter_wasi_next_path(call, target);
    sinter_wasi_location place;
    sinter_wasi_next_entry(call, &place, SINTER_RIGHT_PATH_SYMLINK);
    sinter_wasi_require(call, target[0] != '/', SINTER_WASI_ENOTCAPABLE);
    SINTER_WASI_SCOPED int parent = sinter_wasi_open_parent(call, &place);
    return call->error ? call->error : sinter_wasi_outcome(symlinkat(target, parent, place.name));
}
