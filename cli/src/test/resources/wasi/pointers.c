// Every pointer and length is checked against the memory, before the call has any effect.

static void refuses_pointer(void *bad, int file) {
    char room[1024];
    void *good = room;
    __wasi_ciovec_t text = {(const uint8_t *)"text", 4}, stray[] = {text, {bad, 4}};
    __wasi_subscription_t wanted = {0};
    int results[] = {
        __wasi_args_sizes_get(bad, good),
        __wasi_args_sizes_get(good, bad),
        __wasi_args_get(bad, good),
        __wasi_args_get(good, bad),
        __wasi_environ_sizes_get(good, bad),
        __wasi_environ_get(good, bad),
        __wasi_clock_res_get(0, bad),
        __wasi_clock_time_get(0, 0, bad),
        __wasi_random_get(bad, 4),
        __wasi_fd_fdstat_get(file, bad),
        __wasi_fd_filestat_get(file, bad),
        __wasi_fd_prestat_get(SPARE, bad),
        __wasi_fd_prestat_dir_name(SPARE, bad, 5),
        __wasi_fd_seek(file, 1, __WASI_WHENCE_SET, bad),
        __wasi_fd_tell(file, bad),
        __wasi_fd_write(file, bad, 1, good),
        __wasi_fd_write(file, stray, 2, good),
        __wasi_fd_write(file, &text, 1, bad),
        __wasi_fd_pwrite(file, stray, 2, 0, good),
        __wasi_fd_read(file, (void *)(stray + 1), 1, good),
        __wasi_fd_pread(file, bad, 1, 0, good),
        __wasi_fd_readdir(BOX, bad, 4, 0, good),
        __wasi_fd_readdir(BOX, good, 4, 0, bad),
        __wasi_path_open(BOX, 0, "new", __WASI_OFLAGS_CREAT, 0, 0, 0, bad),
        __wasi_path_filestat_get(BOX, 0, ".", bad),
        __wasi_path_readlink(BOX, "exit", bad, 4, good),
        __wasi_path_readlink(BOX, "exit", good, 4, bad),
        create_directory(BOX, bad, 4),
        __wasi_poll_oneoff(bad, good, 1, good),
        __wasi_poll_oneoff(&wanted, bad, 1, good),
        __wasi_poll_oneoff(&wanted, good, 1, bad),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) EQUAL(i * 100 + results[i], i * 100 + EFAULT);
}

CASE(pointers) {
    int file = open("file", O_RDWR | O_CREAT);
    uint8_t *end = (uint8_t *)((__builtin_wasm_memory_grow(0, 1) + 1) << 16);
    refuses_pointer(end - 3, file);
    refuses_pointer(end, file);
    refuses_pointer((void *)0x80000000, file);
    refuses_pointer((void *)-2, file);
    HOLDS(status("file", 0).size == 0 && lseek(file, 0, SEEK_CUR) == 0 && access("new", F_OK));

    size_t count;
    EQUAL(__wasi_random_get(end - 8, -8), EFAULT);
    EQUAL(__wasi_fd_write(file, NULL, 1 << 29, &count), EINVAL);
    EQUAL(__wasi_poll_oneoff(NULL, NULL, 1 << 28, &count), EINVAL);
    OK(__wasi_random_get(end, 0));
    OK(__wasi_clock_time_get(0, 0, (void *)(end - 8)));
    OK(__wasi_fd_fdstat_get(file, (void *)(end - 25)));
    EQUAL(end[-25], __WASI_FILETYPE_REGULAR_FILE);
}
