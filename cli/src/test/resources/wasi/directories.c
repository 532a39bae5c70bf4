// Making, listing, renaming and removing entries.

CASE(entries) {
    OK(mkdir("a", 0));
    OK(mkdir("a/b", 0));
    FAILS(mkdir("a", 0), EEXIST);
    FAILS(mkdir("absent/b", 0), ENOENT);
    put("a/b/f\xc3\xa9", "text");
    FAILS(rmdir("a/b"), ENOTEMPTY);
    FAILS(rmdir("a/b/f\xc3\xa9"), ENOTDIR);
    FAILS(unlink("a/b"), EISDIR);
    FAILS(open("a", O_WRONLY), EISDIR);
    OK(rename("a/b", "c"));
    put("other", "old");
    OK(rename("a/../c/./f\xc3\xa9", "other"));
    HOLDS(holds_text("other", "text"));
    FAILS(rename("other", "c"), EISDIR);
    OK(rename("other", "spare/moved"));
    HOLDS(holds_text("spare/moved", "text"));
    OK(rmdir("c"));
    FAILS(access("c", F_OK), ENOENT);
}

CASE(trailing_slashes) {
    put("file", "");
    OK(mkdir("folder//", 0));
    OK(symlink("folder", "link"));
    EQUAL(status("link/", 0).filetype, __WASI_FILETYPE_DIRECTORY);
    FAILS(open("file/", O_RDONLY), ENOTDIR);
    FAILS(unlink("file/"), ENOTDIR);
    FAILS(rmdir("link/"), ENOTDIR);
    FAILS(rename("file", "new/"), ENOTDIR);
    FAILS(symlink("file", "new/"), ENOENT);
    FAILS(link("file", "new/"), ENOENT);
    OK(rename("folder/", "new/"));
    OK(rmdir("new/"));
    EQUAL(__wasi_path_create_directory(BOX, ""), ENOENT);
    EQUAL(create_directory(BOX, "a\0b", 3), EINVAL);
    EQUAL(create_directory(BOX, memset(malloc(5000), 'a', 5000), 5000), ENAMETOOLONG);
}

enum { MANY = 400 };

static DIR *list_many(void) {
    OK(mkdir("many", 0));
    for (int i = 0; i < MANY; i++) {
        char path[100];
        sprintf(path, "many/%0*d", 3 + i % 80, i);
        put(path, "");
    }
    return opendir("many");
}

CASE(listing) {
    DIR *listing = list_many();
    char seen[MANY] = {0};
    int count = 0;
    for (struct dirent *entry; (entry = readdir(listing)); count++) {
        if (entry->d_name[0] == '.') continue;
        struct stat found;
        OK(fstatat(dirfd(listing), entry->d_name, &found, 0));
        HOLDS(entry->d_type == DT_REG && entry->d_ino == found.st_ino && !seen[atoi(entry->d_name)]++);
    }
    HOLDS(!memchr(seen, 0, MANY) && count <= MANY + 2);
}

CASE(removal_while_listing) {
    DIR *listing = list_many();
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') OK(unlinkat(dirfd(listing), entry->d_name, 0));
    }
    OK(rmdir("many"));
    rewinddir(listing);
    errno = 0;
    HOLDS(!readdir(listing) && !errno);
}

CASE(cookies) {
    DIR *listing = list_many();
    for (int i = 0; i < MANY / 2; i++) readdir(listing);
    long place = telldir(listing);
    char *name = strdup(readdir(listing)->d_name);
    while (readdir(listing)) continue;
    seekdir(listing, place);
    HOLDS(!strcmp(readdir(listing)->d_name, name));
    put("many/new", "");
    rewinddir(listing);
    int count = 0;
    while (readdir(listing)) count++;
    EQUAL(count, MANY + 3);

    uint8_t buffer[40];
    size_t used;
    memset(buffer, '?', sizeof buffer);
    OK(__wasi_fd_readdir(BOX, buffer, 10, 0, &used));
    HOLDS(used == 10 && buffer[10] == '?');
    OK(__wasi_fd_readdir(BOX, buffer, sizeof buffer, -1, &used));
    EQUAL(used, 0);
    EQUAL(__wasi_fd_readdir(open("many/new", O_RDONLY), buffer, sizeof buffer, 0, &used), ENOTDIR);
}
