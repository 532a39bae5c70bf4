// Regular files, mostly through the C library.

CASE(transfers) {
    char text[16] = "";
    int file = open("file", O_RDWR | O_CREAT | O_EXCL);
    __wasi_ciovec_t parts[] = {{(const uint8_t *)"abc", 3}, {NULL, 0}, {(const uint8_t *)"defgh", 5}};
    size_t count;
    OK(__wasi_fd_write(file, parts, 3, &count));
    EQUAL(count, 8);
    EQUAL(pwrite(file, "XY", 2, 1), 2);
    EQUAL(pread(file, text, 4, 6), 2);
    EQUAL(lseek(file, 0, SEEK_CUR), 8);
    EQUAL(read(file, text, 1), 0);
    EQUAL(lseek(file, -7, SEEK_END), 1);
    __wasi_iovec_t halves[] = {{(uint8_t *)text + 2, 9}, {(uint8_t *)text, 2}};
    OK(__wasi_fd_read(file, halves, 2, &count));
    HOLDS(count == 7 && !strcmp(text, "ghXYdefgh"));
    FAILS(lseek(file, -9, SEEK_CUR), EINVAL);
    EQUAL(lseek(file, 5LL << 30, SEEK_SET), 5LL << 30);
    OK(fsync(file));
    OK(fdatasync(file));
    OK(close(file));
    FAILS(close(file), EBADF);
    FAILS(open("file", O_RDWR | O_CREAT | O_EXCL), EEXIST);
    FAILS(open("absent", O_RDONLY), ENOENT);
    FAILS(open("file", O_RDONLY | O_DIRECTORY), ENOTDIR);
    FAILS(write(open("file", O_RDONLY), "x", 1), EBADF);
    FAILS(read(open("file", O_WRONLY), text, 1), EBADF);
    HOLDS(holds_text("file", "aXYdefgh"));
}

CASE(sizes) {
    put("file", "0123456789");
    int file = open("file", O_RDWR);
    OK(ftruncate(file, 4));
    HOLDS(holds_text("file", "0123"));
    OK(posix_fallocate(file, 90, 10));
    OK(posix_fallocate(file, 0, 10));
    OK(posix_fadvise(file, 0, 10, POSIX_FADV_SEQUENTIAL));
    struct stat found;
    OK(fstat(file, &found));
    HOLDS(S_ISREG(found.st_mode) && found.st_size == 100 && found.st_nlink == 1);
    HOLDS(found.st_ino == status("file", 0).ino && found.st_dev == status(".", 0).dev);
    put("file", "short");
    EQUAL(status("file", 0).size, 5);
}

CASE(append) {
    put("log", "one");
    int file = open("log", O_WRONLY | O_APPEND | O_DSYNC);
    EQUAL(fcntl(file, F_GETFL), O_WRONLY | O_APPEND | O_DSYNC);
    EQUAL(write(file, "two", 3), 3);
    EQUAL(lseek(file, 0, SEEK_CUR), 6);
    OK(fcntl(file, F_SETFL, 0));
    EQUAL(fcntl(file, F_GETFL), O_WRONLY | O_DSYNC);
    OK(lseek(file, 0, SEEK_SET));
    EQUAL(write(file, "ON", 2), 2);
    OK(fcntl(file, F_SETFL, O_APPEND));
    EQUAL(write(file, "!", 1), 1);
    HOLDS(holds_text("log", "ONetwo!"));
}

CASE(times) {
    enum { ATIM = 1, ATIM_NOW = 2, MTIM = 4, MTIM_NOW = 8 };
    const __wasi_timestamp_t early = 1000000000123456789, late = 1500000000987654321;
    put("file", "");
    OK(symlink("file", "link"));
    int file = open("file", O_RDONLY);
    OK(__wasi_fd_filestat_set_times(file, early, late, ATIM | MTIM));
    HOLDS(status("file", 0).atim == early && status("file", 0).mtim == late);
    OK(__wasi_path_filestat_set_times(BOX, 0, "link", 0, early, MTIM));
    HOLDS(status("link", 0).mtim == early && status("file", 0).mtim == late);
    OK(__wasi_path_filestat_set_times(BOX, FOLLOW, "link", 0, 0, MTIM_NOW));
    HOLDS(status("link", 0).mtim == early && status("file", 0).mtim > late && status("file", 0).atim == early);
    EQUAL(__wasi_fd_filestat_set_times(file, 0, 0, ATIM | ATIM_NOW), EINVAL);
    EQUAL(__wasi_path_filestat_set_times(BOX, 0, "file", 0, 0, MTIM | MTIM_NOW), EINVAL);
}

CASE(links) {
    char target[16] = "";
    put("file", "text");
    OK(symlink("file", "soft"));
    OK(link("file", "hard"));
    HOLDS(holds_text("soft", "text") && holds_text("hard", "text"));
    EQUAL(status("soft", FOLLOW).nlink, 2);
    EQUAL(status("soft", 0).filetype, __WASI_FILETYPE_SYMBOLIC_LINK);
    EQUAL(readlink("soft", target, sizeof target), 4);
    HOLDS(!strcmp(target, "file"));
    FAILS(readlink("file", target, sizeof target), EINVAL);
    FAILS(symlink("file", "hard"), EEXIST);
    FAILS(link("file", "soft"), EEXIST);
    FAILS(open("soft", O_RDONLY | O_NOFOLLOW), ELOOP);
    OK(symlink("loop", "loop"));
    FAILS(open("loop", O_RDONLY), ELOOP);
    OK(unlink("soft"));
    HOLDS(holds_text("file", "text"));
}

CASE(link_details) {
    char target[4] = "???";
    OK(symlink("later", "soft"));
    EQUAL(readlink("soft", target, 2), 2);
    HOLDS(!strcmp(target, "la?"));
    EQUAL(__wasi_path_link(BOX, FOLLOW, "soft", BOX, "followed"), ENOENT);
    put("soft", "made through the link");
    OK(__wasi_path_link(BOX, FOLLOW, "soft", BOX, "followed"));
    OK(__wasi_path_link(BOX, 0, "soft", BOX, "copied"));
    HOLDS(status("followed", 0).ino == status("later", 0).ino && status("copied", 0).ino == status("soft", 0).ino);
    EQUAL(__wasi_path_link(BOX, 0, ".", BOX, "folder"), EPERM);
}
