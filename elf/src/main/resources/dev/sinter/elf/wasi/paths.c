/*
 * The functions that take paths, and what keeps them beneath their directory.
 *
 * Only open_beneath resolves a path, and there the kernel refuses any step that leaves the directory. A function then
 * acts on the descriptor that it got, so no later change to the tree can redirect it. One that makes, removes or
 * renames an entry opens the parent in this way, and passes the last name to a system call that never follows it.
 */

/* The kernel gives up on a path with .. if anything on the system is renamed meanwhile. */
enum { RESOLUTION_ATTEMPTS = 1024 };

/* Returns -1 if the request has failed, now or before. */
static int open_beneath(request *call, const descriptor *directory, const char *path, int flags) {
    if (call->error) return -1;
    struct open_how how = {
        .flags = flags | O_CLOEXEC,
        .mode = flags & O_CREAT ? 0666 : 0,
        .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS,
    };
    int host, attempts = 0;
    do host = TEMP_FAILURE_RETRY(syscall(SYS_openat2, directory->host, path, &how, sizeof how));
    while (host < 0 && errno == EAGAIN && ++attempts < RESOLUTION_ATTEMPTS);
    require(call, host >= 0, errno == EXDEV ? ENOTCAPABLE : errno);
    return host;
}

static void close_if_open(const int *host) {
    if (*host >= 0) close(*host);
}

#define SCOPED __attribute__((cleanup(close_if_open)))

typedef struct {
    descriptor *directory;
    /* O_NOFOLLOW or 0. */
    int lookup;
    char path[PATH_MAX];
    /* After open_parent, the entry's name there, with any trailing slashes. */
    const char *name;
} location;

/* A directory and a path. */
static void next_entry(request *call, location *place, uint64_t rights) {
    place->directory = next_directory(call, rights);
    place->lookup = O_NOFOLLOW;
    next_path(call, place->path);
}

/* A directory, whether to follow a symbolic link at the end, and a path. */
static void next_lookup(request *call, location *place, uint64_t rights) {
    place->directory = next_directory(call, rights);
    place->lookup = next_at_most(call, 1) ? 0 : O_NOFOLLOW;
    next_path(call, place->path);
}

static int open_object(request *call, const location *place) {
    return open_beneath(call, place->directory, place->path, O_PATH | place->lookup);
}

static int open_parent(request *call, location *place) {
    char *path = place->path;
    size_t end = strlen(path);
    while (end && path[end - 1] == '/') end--;
    size_t start = end;
    while (start && path[start - 1] != '/') start--;
    char parent[PATH_MAX] = ".";
    place->name = path + start;
    if (!end || (end - start == 2 && path[start] == '.' && path[start + 1] == '.')) {
        /* The root and .. may lie outside, so they are resolved too. */
        strcpy(parent, path);
        place->name = ".";
    } else if (start) {
        memcpy(parent, path, start);
    }
    return open_beneath(call, place->directory, parent, O_PATH | O_DIRECTORY);
}

enum { OPEN_CREATE = 1, OPEN_DIRECTORY = 2, OPEN_EXCLUSIVE = 4, OPEN_TRUNCATE = 8, ALL_OPEN_FLAGS = 15 };

static int host_open_flags(uint32_t how, uint64_t rights) {
    int access = !(rights & WRITING_RIGHTS) ? O_RDONLY : rights & READING_RIGHTS ? O_RDWR : O_WRONLY;
    return access | O_NOCTTY | (how & OPEN_CREATE ? O_CREAT : 0) | (how & OPEN_DIRECTORY ? O_DIRECTORY : 0)
        | (how & OPEN_EXCLUSIVE ? O_EXCL : 0) | (how & OPEN_TRUNCATE ? O_TRUNC : 0);
}

static int wasi_path_open(request *call) {
    location place;
    next_lookup(call, &place, RIGHT_PATH_OPEN);
    uint32_t how = next_at_most(call, ALL_OPEN_FLAGS);
    uint64_t rights = next_i64(call) & ALL_RIGHTS;
    uint64_t inheritable_rights = next_i64(call) & ALL_RIGHTS;
    uint32_t flags = next_at_most(call, ALL_FLAGS);
    uint8_t *result = next_region(call, 4);
    if (call->error) return call->error;
    uint64_t needed =
        (how & OPEN_CREATE ? RIGHT_PATH_CREATE_FILE : 0) | (how & OPEN_TRUNCATE ? RIGHT_PATH_FILESTAT_SET_SIZE : 0);
    if (!allows(place.directory, needed)) return ENOTCAPABLE;
    if ((rights | inheritable_rights) & ~place.directory->inheritable_rights) return ENOTCAPABLE;
    if (how & OPEN_CREATE && how & OPEN_DIRECTORY) return EINVAL;
    int number = free_number(call->wasi, 0);
    if (number < 0) return EMFILE;
    int mode = host_open_flags(how, rights) | host_flags(flags) | place.lookup;
    int host = open_beneath(call, place.directory, place.path, mode);
    if (call->error) return call->error;
    call->wasi->descriptors[number] = describe(host, rights, inheritable_rights);
    call->wasi->descriptors[number].flags = flags;
    store(result, 4, number);
    return 0;
}

static int wasi_path_filestat_get(request *call) {
    location place;
    next_lookup(call, &place, RIGHT_PATH_FILESTAT_GET);
    uint8_t *result = next_region(call, FILESTAT_BYTES);
    SCOPED int object = open_object(call, &place);
    return call->error ? call->error : get_status(object, result);
}

static int wasi_path_filestat_set_times(request *call) {
    location place;
    next_lookup(call, &place, RIGHT_PATH_FILESTAT_SET_TIMES);
    struct timespec times[2];
    next_times(call, times);
    SCOPED int object = open_object(call, &place);
    return call->error ? call->error : outcome(utimensat(object, "", times, AT_EMPTY_PATH));
}

static int wasi_path_readlink(request *call) {
    location place;
    next_entry(call, &place, RIGHT_PATH_READLINK);
    struct iovec buffer = next_buffer(call);
    uint8_t *result = next_region(call, 4);
    SCOPED int object = open_object(call, &place);
    if (call->error) return call->error;
    char target[PATH_MAX];
    ssize_t length = readlinkat(object, "", target, sizeof target);
    /* With an empty path, this is how Linux says that the object is no link. */
    if (length < 0) return errno == ENOENT ? EINVAL : errno;
    store(result, 4, append(buffer, 0, target, length));
    return 0;
}

static int wasi_path_create_directory(request *call) {
    location place;
    next_entry(call, &place, RIGHT_PATH_CREATE_DIRECTORY);
    SCOPED int parent = open_parent(call, &place);
    return call->error ? call->error : outcome(mkdirat(parent, place.name, 0777));
}

static int remove_entry(request *call, uint64_t rights, int flags) {
    location place;
    next_entry(call, &place, rights);
    SCOPED int parent = open_parent(call, &place);
    return call->error ? call->error : outcome(unlinkat(parent, place.name, flags));
}

static int wasi_path_remove_directory(request *call) {
    return remove_entry(call, RIGHT_PATH_REMOVE_DIRECTORY, AT_REMOVEDIR);
}

static int wasi_path_unlink_file(request *call) {
    return remove_entry(call, RIGHT_PATH_UNLINK_FILE, 0);
}

static int wasi_path_rename(request *call) {
    location from, to;
    next_entry(call, &from, RIGHT_PATH_RENAME_SOURCE);
    next_entry(call, &to, RIGHT_PATH_RENAME_TARGET);
    SCOPED int old_parent = open_parent(call, &from);
    SCOPED int new_parent = open_parent(call, &to);
    return call->error ? call->error : outcome(renameat(old_parent, from.name, new_parent, to.name));
}

/* Linking a descriptor itself takes a privilege, which its name in /proc does not. */
static int wasi_path_link(request *call) {
    location from, to;
    next_lookup(call, &from, RIGHT_PATH_LINK_SOURCE);
    next_entry(call, &to, RIGHT_PATH_LINK_TARGET);
    SCOPED int object = open_object(call, &from);
    SCOPED int parent = open_parent(call, &to);
    if (call->error) return call->error;
    char source[40];
    snprintf(source, sizeof source, "/proc/thread-self/fd/%d", object);
    return outcome(linkat(AT_FDCWD, source, parent, to.name, AT_SYMLINK_FOLLOW));
}

/* The module could never follow an absolute link, but other programs would. */
static int wasi_path_symlink(request *call) {
    char target[PATH_MAX];
    next_path(call, target);
    location place;
    next_entry(call, &place, RIGHT_PATH_SYMLINK);
    require(call, target[0] != '/', ENOTCAPABLE);
    SCOPED int parent = open_parent(call, &place);
    return call->error ? call->error : outcome(symlinkat(target, parent, place.name));
}
