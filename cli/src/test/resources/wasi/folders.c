// A module stays within its folders. The test also sees that nothing outside them changed.

// Every function refuses a path that passes through somewhere outside.
static void refuses_entry(int directory, const char *path) {
    int before = failures;
    uint8_t buffer[64];
    size_t used;
    EQUAL(__wasi_path_create_directory(directory, path), ENOTCAPABLE);
    EQUAL(__wasi_path_remove_directory(directory, path), ENOTCAPABLE);
    EQUAL(__wasi_path_unlink_file(directory, path), ENOTCAPABLE);
    EQUAL(__wasi_path_symlink("file", directory, path), ENOTCAPABLE);
    EQUAL(__wasi_path_readlink(directory, path, buffer, sizeof buffer, &used), ENOTCAPABLE);
    EQUAL(__wasi_path_rename(directory, path, BOX, "taken"), ENOTCAPABLE);
    EQUAL(__wasi_path_rename(BOX, "file", directory, path), ENOTCAPABLE);
    EQUAL(__wasi_path_link(BOX, 0, "file", directory, path), ENOTCAPABLE);
    if (failures > before) printf("  for %s\n", path);
}

// Every function that looks at the object refuses a path that ends outside.
static void refuses_object(int directory, int lookup, const char *path) {
    int before = failures;
    __wasi_filestat_t found;
    EQUAL(open_with(directory, lookup, path, 0, RIGHT(FD_READ)), -ENOTCAPABLE);
    EQUAL(open_with(directory, lookup, path, __WASI_OFLAGS_TRUNC, RIGHT(FD_WRITE)), -ENOTCAPABLE);
    HOLDS(open_with(directory, lookup, path, __WASI_OFLAGS_CREAT, RIGHT(FD_WRITE)) < 0);
    EQUAL(__wasi_path_filestat_get(directory, lookup, path, &found), ENOTCAPABLE);
    EQUAL(__wasi_path_filestat_set_times(directory, lookup, path, 0, 0, __WASI_FSTFLAGS_MTIM), ENOTCAPABLE);
    EQUAL(__wasi_path_link(directory, lookup, path, BOX, "taken"), ENOTCAPABLE);
    if (failures > before) printf("  for %s\n", path);
}

static void refuses(int directory, const char *path) {
    refuses_entry(directory, path);
    refuses_object(directory, 0, path);
    refuses_object(directory, FOLLOW, path);
}

CASE(parents) {
    put("file", "");
    OK(mkdir("inner", 0));
    const char *paths[] = {
        "..", "../", "./..", "../outside/secret", "../outside/new", "../box/file", "../spare/new", "inner/../..",
        "inner//..//..//outside", getenv("OUTSIDE"), NULL,
    };
    for (const char **path = paths; *path; path++) refuses(BOX, *path);
    refuses(open("inner", O_RDONLY), "../file");
    EQUAL(status("inner/..", 0).ino, status(".", 0).ino);
}

CASE(links_of_the_host) {
    put("file", "");
    const char *paths[] = {"exit/secret", "exit/new", "exit/.", "exit/..", "absolute/secret", "absolute/new/", NULL};
    for (const char **path = paths; *path; path++) refuses(BOX, *path);
    refuses_object(BOX, FOLLOW, "exit");
    refuses_object(BOX, FOLLOW, "absolute");
    refuses_object(BOX, 0, "exit/");
    refuses_object(BOX, 0, "absolute//");
    EQUAL(open_with(BOX, 0, "exit", 0, 0), -ELOOP);
    EQUAL(__wasi_path_remove_directory(BOX, "exit/"), ENOTDIR);
    EQUAL(__wasi_path_rename(BOX, "exit/", BOX, "taken"), ENOTDIR);
    OK(__wasi_path_filestat_set_times(BOX, 0, "exit", 0, 0, __WASI_FSTFLAGS_MTIM));
    OK(unlink("exit"));
}

CASE(links_of_the_module) {
    put("file", "");
    EQUAL(__wasi_path_symlink(getenv("OUTSIDE"), BOX, "made"), ENOTCAPABLE);
    OK(symlink("../outside/secret", "to-secret"));
    OK(symlink("../outside/new", "dangling"));
    OK(symlink("to-secret", "chain"));
    OK(link("to-secret", "copy"));
    const char *paths[] = {"to-secret", "dangling", "chain", "copy", NULL};
    for (const char **path = paths; *path; path++) refuses_object(BOX, FOLLOW, *path);

    // A link that is harmless where it is made, until it moves.
    OK(mkdir("inner", 0));
    OK(symlink("..", "inner/up"));
    HOLDS(holds_text("inner/up/file", ""));
    refuses(BOX, "inner/up/../outside/secret");
    OK(rename("inner/up", "up"));
    refuses(BOX, "up/outside/secret");
}

// Meanwhile the test keeps exchanging "changing" between a folder and a link to the outside.
CASE(race) {
    for (int inside = 0, refused = 0; inside < 20 || refused < 20;) {
        __wasi_filestat_t found;
        int error = __wasi_path_filestat_get(BOX, FOLLOW, "changing/secret", &found);
        HOLDS(error || found.size == 0);
        inside += !error;
        refused += error == ENOTCAPABLE;
        (void)__wasi_path_create_directory(BOX, "changing/new");
    }
}
