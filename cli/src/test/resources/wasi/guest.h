// The module that WasiTest runs on each host. Its first argument names a case, which prints each check that fails.
//
// A case starts with the folder "box" as descriptor 3 and as "/", and with "spare" as descriptor 4. Beside them lies
// "outside", with a file "secret". The box holds only "exit", a relative link to that folder, and "absolute", an
// absolute one. The variable OUTSIDE has that folder's absolute path.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wasi/api.h>

enum { BOX = 3, SPARE = 4, CLOSED = 99, FOLLOW = __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW };

#define RIGHT(name) __WASI_RIGHTS_##name

#define CASE(name)                                                                                                     \
    static void case_##name(void);                                                                                     \
    __attribute__((constructor)) static void add_##name(void) { add_case(#name, case_##name); }                        \
    static void case_##name(void)

#define EQUAL(actual, expected) check(actual, expected, #actual, __FILE_NAME__, __LINE__)
#define HOLDS(condition) EQUAL(!!(condition), 1)
// For WASI's own functions too, whose errors have the same numbers as the C library's.
#define OK(call) EQUAL(call, 0)
#define FAILS(call, error) EQUAL((call) < 0 ? errno : 0, error)

static void add_case(const char *name, void (*run)(void));

static int checks, failures;

static void check(long long actual, long long expected, const char *text, const char *file, int line) {
    checks++;
    if (actual == expected) return;
    failures++;
    printf("%s:%d: %s is %lld, not %lld\n", file, line, text, actual, expected);
}

static void put(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC);
    EQUAL(write(file, text, strlen(text)), strlen(text));
    OK(close(file));
}

static int holds_text(const char *path, const char *text) {
    char found[100] = "";
    int file = open(path, O_RDONLY);
    return read(file, found, sizeof found - 1) >= 0 && !close(file) && !strcmp(found, text);
}

static __wasi_fdstat_t state(int file) {
    __wasi_fdstat_t result = {0};
    OK(__wasi_fd_fdstat_get(file, &result));
    return result;
}

static __wasi_filestat_t status(const char *path, int lookup) {
    __wasi_filestat_t result = {0};
    OK(__wasi_path_filestat_get(BOX, lookup, path, &result));
    return result;
}

// Returns the descriptor, or the negated error.
static int open_with(int directory, int lookup, const char *path, int how, __wasi_rights_t rights) {
    int file;
    int error = __wasi_path_open(directory, lookup, path, how, rights, rights, 0, &file);
    return error ? -error : file;
}

static __wasi_timestamp_t now(__wasi_clockid_t clock) {
    __wasi_timestamp_t time = 0;
    OK(__wasi_clock_time_get(clock, 1, &time));
    return time;
}

// The C library has no declaration of the first, and passes only whole strings to the second.
#define IMPORT(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name)))
IMPORT(proc_raise) int proc_raise(int signal);
IMPORT(path_create_directory) int create_directory(int directory, const char *path, size_t length);
