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

static const sinter_wasi_function FUNCTIONS[] = {
    {"args_get", "ii", "i", wasi_args_get},
    {"args_sizes_get", "ii", "i", wasi_args_sizes_get},
    {"clock_res_get", "ii", "i", wasi_clock_res_get},
    {"clock_time_get", "iIi", "i", wasi_clock_time_get},
    {"environ_get", "ii", "i", wasi_environ_get},
    {"environ_sizes_get", "ii", "i", wasi_environ_sizes_get},
    {"fd_advise", "iIIi", "i", wasi_fd_advise},
    {"fd_allocate", "iII", "i", wasi_fd_allocate},
    {"fd_close", "i", "i", wasi_fd_close},
    {"fd_datasync", "i", "i", wasi_fd_datasync},
    {"fd_fdstat_get", "ii", "i", wasi_fd_fdstat_get},
    {"fd_fdstat_set_flags", "ii", "i", wasi_fd_fdstat_set_flags},
    {"fd_fdstat_set_rights", "iII", "i", wasi_fd_fdstat_set_rights},
    {"fd_filestat_get", "ii", "i", wasi_fd_filestat_get},
    {"fd_filestat_set_size", "iI", "i", wasi_fd_filestat_set_size},
    {"fd_filestat_set_times", "iIIi", "i", wasi_fd_filestat_set_times},
    {"fd_pread", "iiiIi", "i", wasi_fd_pread},
    {"fd_prestat_dir_name", "iii", "i", wasi_fd_prestat_dir_name},
    {"fd_prestat_get", "ii", "i", wasi_fd_prestat_get},
    {"fd_pwrite", "iiiIi", "i", wasi_fd_pwrite},
    {"fd_read", "iiii", "i", wasi_fd_read},
    {"fd_readdir", "iiiIi", "i", wasi_fd_readdir},
    {"fd_renumber", "ii", "i", wasi_fd_renumber},
    {"fd_seek", "iIii", "i", wasi_fd_seek},
    {"fd_sync", "i", "i", wasi_fd_sync},
    {"fd_tell", "ii", "i", wasi_fd_tell},
    {"fd_write", "iiii", "i", wasi_fd_write},
    {"path_create_directory", "iii", "i", wasi_path_create_directory},
    {"path_filestat_get", "iiiii", "i", wasi_path_filestat_get},
    {"path_filestat_set_times", "iiiiIIi", "i", wasi_path_filestat_set_times},
    {"path_link", "iiiiiii", "i", wasi_path_link},
    {"path_open", "iiiiiIIii", "i", wasi_path_open},
    {"path_readlink", "iiiiii", "i", wasi_path_readlink},
    {"path_remove_directory", "iii", "i", wasi_path_remove_directory},
    {"path_rename", "iiiiii", "i", wasi_path_rename},
    {"path_symlink", "iiiii", "i", wasi_path_symlink},
    {"path_unlink_file", "iii", "i", wasi_path_unlink_file},
    {"poll_oneoff", "iiii", "i", wasi_poll_oneoff},
    {"proc_exit", "i", "", wasi_proc_exit},
    {"proc_raise", "i", "i", wasi_proc_raise},
    {"random_get", "ii", "i", wasi_random_get},
    {"sched_yield", "", "i", wasi_sched_yield},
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
