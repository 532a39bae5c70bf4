// Numbers and rights.

CASE(renumber) {
    put("first", "1");
    put("second", "2");
    int first = open("first", O_RDONLY), second = open("second", O_RDONLY);
    char text;
    EQUAL(first, SPARE + 1);
    OK(__wasi_fd_renumber(first, first));
    EQUAL(__wasi_fd_renumber(first, CLOSED), EBADF);
    EQUAL(__wasi_fd_renumber(-1, first), EBADF);
    OK(__wasi_fd_renumber(first, second));
    FAILS(close(first), EBADF);
    HOLDS(read(second, &text, 1) == 1 && text == '1');
    HOLDS(freopen("second", "r", stdin) && getchar() == '2');

    __wasi_prestat_t folder;
    uint8_t name[8] = "???????";
    EQUAL(__wasi_fd_prestat_get(second, &folder), EBADF);
    OK(__wasi_fd_renumber(SPARE, second));
    EQUAL(__wasi_fd_prestat_get(SPARE, &folder), EBADF);
    EQUAL(__wasi_fd_prestat_dir_name(second, name, 4), ENAMETOOLONG);
    OK(__wasi_fd_prestat_dir_name(second, name, 7));
    HOLDS(!strcmp((char *)name, "spare??"));
}

// The host's own limit may be the lower one.
CASE(exhaustion) {
    int last = -1;
    for (int file; (file = open(".", O_RDONLY)) >= 0;) last = file;
    HOLDS(errno == EMFILE && last > 100 && last < 1024);
    OK(close(50));
    EQUAL(open(".", O_RDONLY), 50);
}

CASE(file_rights) {
    put("file", "text");
    int file = open("file", O_RDWR);
    __wasi_filesize_t position;
    __wasi_filestat_t found;
    char text;
    HOLDS(state(file).fs_filetype == __WASI_FILETYPE_REGULAR_FILE && !(state(file).fs_rights_base & RIGHT(PATH_OPEN)));
    EQUAL(__wasi_path_create_directory(file, "new"), ENOTDIR);
    OK(__wasi_fd_fdstat_set_rights(file, RIGHT(FD_READ) | RIGHT(FD_SEEK), 0));
    OK(__wasi_fd_tell(file, &position));
    OK(__wasi_fd_fdstat_set_rights(file, RIGHT(FD_READ) | RIGHT(FD_TELL), 0));
    EQUAL(__wasi_fd_fdstat_set_rights(file, RIGHT(FD_WRITE), 0), ENOTCAPABLE);
    EQUAL(__wasi_fd_fdstat_set_rights(file, 0, RIGHT(FD_READ)), ENOTCAPABLE);
    EQUAL(read(file, &text, 1), 1);
    HOLDS(!__wasi_fd_seek(file, 0, __WASI_WHENCE_CUR, &position) && position == 1);
    EQUAL(__wasi_fd_seek(file, 0, __WASI_WHENCE_SET, &position), ENOTCAPABLE);
    FAILS(pread(file, &text, 1, 0), ESPIPE);
    FAILS(write(file, "x", 1), EBADF);
    EQUAL(__wasi_fd_filestat_get(file, &found), ENOTCAPABLE);
    EQUAL(__wasi_fd_filestat_set_size(file, 0), ENOTCAPABLE);
    EQUAL(__wasi_fd_filestat_set_times(file, 0, 0, 0), ENOTCAPABLE);
    EQUAL(__wasi_fd_fdstat_set_flags(file, 0), ENOTCAPABLE);
    EQUAL(__wasi_fd_allocate(file, 0, 9), ENOTCAPABLE);
    EQUAL(__wasi_fd_advise(file, 0, 0, 0), ENOTCAPABLE);
    EQUAL(__wasi_fd_sync(file), ENOTCAPABLE);
    EQUAL(__wasi_fd_datasync(file), ENOTCAPABLE);
    HOLDS(holds_text("file", "text"));
}

// Go asks for these rights to read a file, which must work though the file cannot be written.
CASE(reading_rights) {
    __wasi_rights_t rights = RIGHT(FD_READ) | RIGHT(FD_READDIR) | RIGHT(FD_FILESTAT_SET_SIZE);
    put("file", "text");
    EQUAL(__wasi_fd_filestat_set_size(open_with(BOX, 0, "file", 0, rights), 0), EINVAL);
    HOLDS(holds_text("file", "text"));
    HOLDS(open_with(BOX, 0, ".", 0, rights) > 0);
}

CASE(directory_rights) {
    put("file", "text");
    int narrow = open_with(BOX, 0, ".", __WASI_OFLAGS_DIRECTORY, RIGHT(PATH_OPEN) | RIGHT(FD_READ));
    EQUAL(state(narrow).fs_rights_base, RIGHT(PATH_OPEN));
    EQUAL(state(open_with(narrow, 0, "file", 0, RIGHT(FD_READ))).fs_rights_base, RIGHT(FD_READ));
    EQUAL(open_with(narrow, 0, "file", 0, RIGHT(FD_WRITE)), -ENOTCAPABLE);
    EQUAL(open_with(narrow, 0, "file", __WASI_OFLAGS_TRUNC, 0), -ENOTCAPABLE);
    EQUAL(open_with(narrow, 0, "new", __WASI_OFLAGS_CREAT, 0), -ENOTCAPABLE);
    uint8_t buffer[64];
    size_t used;
    EQUAL(__wasi_fd_readdir(narrow, buffer, sizeof buffer, 0, &used), ENOTCAPABLE);
    EQUAL(__wasi_path_readlink(narrow, "exit", buffer, sizeof buffer, &used), ENOTCAPABLE);
    EQUAL(__wasi_path_filestat_get(narrow, 0, "file", (void *)buffer), ENOTCAPABLE);
    EQUAL(__wasi_path_filestat_set_times(narrow, 0, "file", 0, 0, 0), ENOTCAPABLE);
    EQUAL(__wasi_path_create_directory(narrow, "new"), ENOTCAPABLE);
    EQUAL(__wasi_path_remove_directory(narrow, "file"), ENOTCAPABLE);
    EQUAL(__wasi_path_unlink_file(narrow, "file"), ENOTCAPABLE);
    EQUAL(__wasi_path_symlink("file", narrow, "new"), ENOTCAPABLE);
    EQUAL(__wasi_path_link(narrow, 0, "file", BOX, "new"), ENOTCAPABLE);
    EQUAL(__wasi_path_link(BOX, 0, "file", narrow, "new"), ENOTCAPABLE);
    EQUAL(__wasi_path_rename(narrow, "file", BOX, "new"), ENOTCAPABLE);
    EQUAL(__wasi_path_rename(BOX, "file", narrow, "new"), ENOTCAPABLE);
    HOLDS(holds_text("file", "text"));
}

CASE(streams) {
    struct stat found;
    char text;
    for (int stream = 0; stream < 3; stream++) {
        OK(fstat(stream, &found));
        HOLDS(!isatty(stream));
        EQUAL(__wasi_fd_fdstat_set_flags(stream, 0), ENOTCAPABLE);
        EQUAL(__wasi_fd_filestat_set_size(stream, 0), ENOTCAPABLE);
    }
    FAILS(write(0, "x", 1), EBADF);
    FAILS(read(1, &text, 1), EBADF);
    EQUAL(poll(&(struct pollfd){1, POLLOUT, 0}, 1, -1), 1);
    OK(close(2));
    FAILS(write(2, "x", 1), EBADF);
}

CASE(sockets) {
    int numbers[] = {1, BOX, CLOSED}, accepted;
    size_t count;
    __wasi_roflags_t flags;
    for (int i = 0; i < 3; i++) {
        int error = numbers[i] == CLOSED ? EBADF : ENOTSOCK;
        EQUAL(__wasi_sock_accept(numbers[i], 0, &accepted), error);
        EQUAL(__wasi_sock_recv(numbers[i], NULL, 0, 0, &count, &flags), error);
        EQUAL(__wasi_sock_send(numbers[i], NULL, 0, 0, &count), error);
        EQUAL(__wasi_sock_shutdown(numbers[i], __WASI_SDFLAGS_RD), error);
    }
}
