// Prints what a seeded sequence of calls returns, many of them wrong in several ways, for comparison between hosts.

static uint32_t roll(uint32_t count) {
    return (uint32_t)random() % count;
}

static int any_descriptor(void) {
    return roll(2) ? BOX : BOX + roll(8);
}

static const char *any_path(void) {
    static const char *names[] = {"a", "a", "a", "b", "b", "c", "c", ".", "..", "exit", "outside", "secret"};
    static char paths[2][64];
    static int turn;
    char *path = paths[turn ^= 1];
    *path = 0;
    do strcat(strcat(path, names[roll(12)]), "/");
    while (!roll(3) && strlen(path) < 40);
    if (roll(6)) path[strlen(path) - 1] = 0;
    return path;
}

static uint64_t any_number(void) {
    return roll(8) ? roll(100) : -(uint64_t)roll(3);
}

// One more than the largest valid value now and then.
static int any_flags(int largest) {
    return roll(2) ? 0 : roll(largest + 2);
}

static __wasi_rights_t any_rights(void) {
    __wasi_rights_t writing = RIGHT(FD_WRITE) | RIGHT(FD_ALLOCATE) | RIGHT(FD_FILESTAT_SET_SIZE);
    return (roll(4) ? -1 : random() | random()) & ~(roll(2) ? writing : 0);
}

// Times, inodes and the order of a listing differ between runs, so they stay out of the output.
static int any_call(int kind, int file, uint64_t output[static 8]) {
    __wasi_iovec_t buffers[] = {{(uint8_t *)(output + 1), roll(5)}, {(uint8_t *)(output + 2), roll(9)}};
    __wasi_ciovec_t text = {(const uint8_t *)"abcdefgh", roll(9)};
    __wasi_filestat_t found = {0};
    uint8_t listing[4096];
    void *result = output;
    int error;
    switch (kind) {
    case 0: return file > SPARE && roll(2) ? __wasi_fd_close(file) : 0;
    case 1: return file > SPARE ? __wasi_fd_renumber(file, SPARE + 1 + roll(8)) : 0;
    case 2: return file > SPARE && roll(2) ? __wasi_fd_fdstat_set_rights(file, 1 << roll(8), 0) : 0;
    case 3: return __wasi_fd_fdstat_get(file, result);
    case 4: return __wasi_fd_fdstat_set_flags(file, any_flags(31));
    case 5: return __wasi_fd_read(file, buffers, roll(3), result);
    case 6: return __wasi_fd_pread(file, buffers, roll(3), any_number(), result);
    case 7: return __wasi_fd_write(file, &text, 1, result);
    case 8: return __wasi_fd_pwrite(file, &text, 1, any_number(), result);
    case 9: return __wasi_fd_seek(file, any_number(), any_flags(2), result);
    case 10: return __wasi_fd_allocate(file, any_number(), any_number());
    case 11: return __wasi_fd_advise(file, any_number(), any_number(), any_flags(5));
    case 12: return __wasi_fd_filestat_set_size(file, any_number());
    case 13: return __wasi_fd_filestat_set_times(file, any_number(), any_number(), any_flags(15));
    case 14: return __wasi_fd_readdir(file, listing, sizeof listing, 0, result);
    case 15: return __wasi_path_create_directory(file, any_path());
    case 16: return __wasi_path_remove_directory(file, any_path());
    case 17: return __wasi_path_unlink_file(file, any_path());
    case 18: return __wasi_path_rename(file, any_path(), any_descriptor(), any_path());
    case 19: return __wasi_path_link(file, any_flags(1), any_path(), any_descriptor(), any_path());
    case 20: return __wasi_path_symlink(any_path(), file, any_path());
    case 21: return __wasi_path_readlink(file, any_path(), buffers[1].buf, roll(17), result);
    case 22: return __wasi_path_filestat_set_times(file, any_flags(1), any_path(), 1, 1, any_flags(15));
    case 23:
        error = roll(2) ? __wasi_fd_filestat_get(file, &found)
                        : __wasi_path_filestat_get(file, any_flags(1), any_path(), &found);
        output[0] = found.filetype;
        output[1] = found.filetype == __WASI_FILETYPE_REGULAR_FILE ? found.size : 0;
        return error;
    case 24:
    case 25:
        (void)__wasi_fd_close(SPARE + 1 + roll(4));
        return __wasi_path_open(BOX, 0, roll(2) ? "file" : "other", __WASI_OFLAGS_CREAT, any_rights(), 0, 0, result);
    default:
        (void)__wasi_fd_close(SPARE + 1 + roll(40));
        return __wasi_path_open(
            file, any_flags(1), any_path(), any_flags(15), any_rights(), -1, roll(4) ? 0 : any_flags(31), result);
    }
}

CASE(random) {
    HOLDS(!unlink("absolute"));
    srandom(atoi(arguments[2]));
    for (int step = 0; step < 10000; step++) {
        uint64_t output[8] = {0};
        int kind = roll(28), is_on_contents = kind <= 13;
        int file = is_on_contents && roll(8) ? SPARE + 1 + roll(4) : any_descriptor();
        int error = any_call(kind, file, output);
        printf("%d: call %d on %d gives %d %llx %llx %llx\n", step, kind, file, error, output[0], output[1], output[2]);
    }
}
