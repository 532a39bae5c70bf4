/* WASI as one translation unit, which compiles quickly and exports only what its header declares. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "wasi.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* Each part uses only those before it. */
#include "definitions.h"
#include "request.c"
#include "descriptors.c"
#include "process.c"
#include "files.c"
#include "transfers.c"
#include "directories.c"
#include "paths.c"
#include "poll.c"
#include "sockets.c"

#define FUNCTION(name, parameters) {#name, parameters, "i", wasi_##name}

static const sinter_wasi_function FUNCTIONS[] = {
    FUNCTION(args_get, "ii"),
    FUNCTION(args_sizes_get, "ii"),
    FUNCTION(clock_res_get, "ii"),
    FUNCTION(clock_time_get, "iIi"),
    FUNCTION(environ_get, "ii"),
    FUNCTION(environ_sizes_get, "ii"),
    FUNCTION(fd_advise, "iIIi"),
    FUNCTION(fd_allocate, "iII"),
    FUNCTION(fd_close, "i"),
    FUNCTION(fd_datasync, "i"),
    FUNCTION(fd_fdstat_get, "ii"),
    FUNCTION(fd_fdstat_set_flags, "ii"),
    FUNCTION(fd_fdstat_set_rights, "iII"),
    FUNCTION(fd_filestat_get, "ii"),
    FUNCTION(fd_filestat_set_size, "iI"),
    FUNCTION(fd_filestat_set_times, "iIIi"),
    FUNCTION(fd_pread, "iiiIi"),
    FUNCTION(fd_prestat_dir_name, "iii"),
    FUNCTION(fd_prestat_get, "ii"),
    FUNCTION(fd_pwrite, "iiiIi"),
    FUNCTION(fd_read, "iiii"),
    FUNCTION(fd_readdir, "iiiIi"),
    FUNCTION(fd_renumber, "ii"),
    FUNCTION(fd_seek, "iIii"),
    FUNCTION(fd_sync, "i"),
    FUNCTION(fd_tell, "ii"),
    FUNCTION(fd_write, "iiii"),
    FUNCTION(path_create_directory, "iii"),
    FUNCTION(path_filestat_get, "iiiii"),
    FUNCTION(path_filestat_set_times, "iiiiIIi"),
    FUNCTION(path_link, "iiiiiii"),
    FUNCTION(path_open, "iiiiiIIii"),
    FUNCTION(path_readlink, "iiiiii"),
    FUNCTION(path_remove_directory, "iii"),
    FUNCTION(path_rename, "iiiiii"),
    FUNCTION(path_symlink, "iiiii"),
    FUNCTION(path_unlink_file, "iii"),
    FUNCTION(poll_oneoff, "iiii"),
    {"proc_exit", "i", "", wasi_proc_exit},
    FUNCTION(proc_raise, "i"),
    FUNCTION(random_get, "ii"),
    FUNCTION(sched_yield, ""),
    {"sock_accept", "iii", "i", refuse_socket},
    {"sock_recv", "iiiiii", "i", refuse_socket},
    {"sock_send", "iiiii", "i", refuse_socket},
    {"sock_shutdown", "ii", "i", refuse_socket},
};

sinter_wasi *sinter_wasi_new(const char *const *arguments, const char *const *environment) {
    sinter_wasi *wasi = calloc(1, sizeof *wasi);
    if (!wasi || !copy_strings(&wasi->arguments, arguments) || !copy_strings(&wasi->environment, environment)) {
        sinter_wasi_free(wasi);
        return NULL;
    }
    open_standard_streams(wasi);
    return wasi;
}

int sinter_wasi_add_folder(sinter_wasi *wasi, const char *host, const char *guest) {
    int number = free_number(wasi, STANDARD_STREAMS);
    if (number < 0) return EMFILE;
    int opened = open(host, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0) return errno;
    descriptor *folder = &wasi->descriptors[number];
    *folder = describe(opened, DIRECTORY_RIGHTS, ALL_RIGHTS);
    folder->folder_name = strdup(guest);
    if (folder->folder_name) return 0;
    release(folder);
    return ENOMEM;
}

void sinter_wasi_free(sinter_wasi *wasi) {
    if (!wasi) return;
    for (int number = 0; number < MAX_DESCRIPTORS; number++) {
        if (wasi->descriptors[number].is_open) release(&wasi->descriptors[number]);
    }
    free(wasi->arguments.bytes);
    free(wasi->environment.bytes);
    free(wasi);
}

const sinter_wasi_function *sinter_wasi_find(const char *name) {
    for (size_t i = 0; i < COUNT(FUNCTIONS); i++) {
        if (!strcmp(FUNCTIONS[i].name, name)) return &FUNCTIONS[i];
    }
    return NULL;
}

bool sinter_wasi_call(
    sinter_wasi *wasi, const sinter_wasi_function *function, uint8_t *memory, uint64_t length, void *slots) {
    request call = {.wasi = wasi, .memory = memory, .length = length, .next_slot = slots};
    wasi->has_exited = false;
    store(slots, 4, wasi_error(function->serve(&call)));
    return !wasi->has_exited;
}

uint32_t sinter_wasi_exit_code(const sinter_wasi *wasi) {
    return wasi->exit_code;
}
