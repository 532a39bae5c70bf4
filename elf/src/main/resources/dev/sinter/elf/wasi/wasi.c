/*
 * WASI's implementation. It becomes part of a module's header, so it is valid as C and as C++, and all its names have
 * the prefix. The one for the JVM behaves alike, down to which error a call with several faults returns.
 */
#include "wasi.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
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
#include "request.h"
#include "descriptors.h"
#include "process.h"
#include "files.h"
#include "transfers.h"
#include "directories.h"
#include "paths.h"
#include "events.h"
#include "sockets.h"

static const sinter_wasi_function SINTER_WASI_FUNCTIONS[] = {
    {"args_get", "ii", "i", sinter_wasi_args_get},
    {"args_sizes_get", "ii", "i", sinter_wasi_args_sizes_get},
    {"clock_res_get", "ii", "i", sinter_wasi_clock_res_get},
    {"clock_time_get", "iIi", "i", sinter_wasi_clock_time_get},
    {"environ_get", "ii", "i", sinter_wasi_environ_get},
    {"environ_sizes_get", "ii", "i", sinter_wasi_environ_sizes_get},
    {"fd_advise", "iIIi", "i", sinter_wasi_fd_advise},
    {"fd_allocate", "iII", "i", sinter_wasi_fd_allocate},
    {"fd_close", "i", "i", sinter_wasi_fd_close},
    {"fd_datasync", "i", "i", sinter_wasi_fd_datasync},
    {"fd_fdstat_get", "ii", "i", sinter_wasi_fd_fdstat_get},
    {"fd_fdstat_set_flags", "ii", "i", sinter_wasi_fd_fdstat_set_flags},
    {"fd_fdstat_set_rights", "iII", "i", sinter_wasi_fd_fdstat_set_rights},
    {"fd_filestat_get", "ii", "i", sinter_wasi_fd_filestat_get},
    {"fd_filestat_set_size", "iI", "i", sinter_wasi_fd_filestat_set_size},
    {"fd_filestat_set_times", "iIIi", "i", sinter_wasi_fd_filestat_set_times},
    {"fd_pread", "iiiIi", "i", sinter_wasi_fd_pread},
    {"fd_prestat_dir_name", "iii", "i", sinter_wasi_fd_prestat_dir_name},
    {"fd_prestat_get", "ii", "i", sinter_wasi_fd_prestat_get},
    {"fd_pwrite", "iiiIi", "i", sinter_wasi_fd_pwrite},
    {"fd_read", "iiii", "i", sinter_wasi_fd_read},
    {"fd_readdir", "iiiIi", "i", sinter_wasi_fd_readdir},
    {"fd_renumber", "ii", "i", sinter_wasi_fd_renumber},
    {"fd_seek", "iIii", "i", sinter_wasi_fd_seek},
    {"fd_sync", "i", "i", sinter_wasi_fd_sync},
    {"fd_tell", "ii", "i", sinter_wasi_fd_tell},
    {"fd_write", "iiii", "i", sinter_wasi_fd_write},
    {"path_create_directory", "iii", "i", sinter_wasi_path_create_directory},
    {"path_filestat_get", "iiiii", "i", sinter_wasi_path_filestat_get},
    {"path_filestat_set_times", "iiiiIIi", "i", sinter_wasi_path_filestat_set_times},
    {"path_link", "iiiiiii", "i", sinter_wasi_path_link},
    {"path_open", "iiiiiIIii", "i", sinter_wasi_path_open},
    {"path_readlink", "iiiiii", "i", sinter_wasi_path_readlink},
    {"path_remove_directory", "iii", "i", sinter_wasi_path_remove_directory},
    {"path_rename", "iiiiii", "i", sinter_wasi_path_rename},
    {"path_symlink", "iiiii", "i", sinter_wasi_path_symlink},
    {"path_unlink_file", "iii", "i", sinter_wasi_path_unlink_file},
    {"poll_oneoff", "iiii", "i", sinter_wasi_poll_oneoff},
    {"proc_exit", "i", "", sinter_wasi_proc_exit},
    {"proc_raise", "i", "i", sinter_wasi_proc_raise},
    {"random_get", "ii", "i", sinter_wasi_random_get},
    {"sched_yield", "", "i", sinter_wasi_sched_yield},
    {"sock_accept", "iii", "i", sinter_wasi_refuse_socket},
    {"sock_recv", "iiiiii", "i", sinter_wasi_refuse_socket},
    {"sock_send", "iiiii", "i", sinter_wasi_refuse_socket},
    {"sock_shutdown", "ii", "i", sinter_wasi_refuse_socket},
};

static inline sinter_wasi *sinter_wasi_new(const char *const *arguments, const char *const *environment) {
    sinter_wasi *wasi = (sinter_wasi *)calloc(1, sizeof *wasi);
    if (!wasi || !sinter_wasi_copy_strings(&wasi->arguments, arguments)
        || !sinter_wasi_copy_strings(&wasi->environment, environment)) {
        sinter_wasi_free(wasi);
        return NULL;
    }
    sinter_wasi_open_standard_streams(wasi);
    return wasi;
}

static inline int sinter_wasi_add_folder(sinter_wasi *wasi, const char *host, const char *guest) {
    int number = sinter_wasi_free_number(wasi, SINTER_WASI_STANDARD_STREAMS);
    if (number < 0) return EMFILE;
    int opened = open(host, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0) return errno;
    sinter_wasi_descriptor *folder = &wasi->descriptors[number];
    sinter_wasi_describe(folder, opened, SINTER_DIRECTORY_RIGHTS, SINTER_ALL_RIGHTS);
    folder->folder_name = strdup(guest);
    if (folder->folder_name) return 0;
    sinter_wasi_release(folder);
    return ENOMEM;
}

static inline void sinter_wasi_free(sinter_wasi *wasi) {
    if (!wasi) return;
    for (int number = 0; number < SINTER_WASI_MAX_DESCRIPTORS; number++) {
        if (wasi->descriptors[number].is_open) sinter_wasi_release(&wasi->descriptors[number]);
    }
    free(wasi->arguments.bytes);
    free(wasi->environment.bytes);
    free(wasi);
}

static inline const sinter_wasi_function *sinter_wasi_find(const char *name) {
    for (size_t i = 0; i < sizeof SINTER_WASI_FUNCTIONS / sizeof *SINTER_WASI_FUNCTIONS; i++) {
        if (!strcmp(SINTER_WASI_FUNCTIONS[i].name, name)) return &SINTER_WASI_FUNCTIONS[i];
    }
    return NULL;
}

static inline bool sinter_wasi_call(
    sinter_wasi *wasi, const sinter_wasi_function *function, uint8_t *memory, uint64_t length, void *slots) {
    sinter_wasi_request call = {wasi, memory, length, (const uint8_t *)slots, 0};
    wasi->has_exited = false;
    sinter_wasi_store((uint8_t *)slots, 4, sinter_wasi_error(function->serve(&call)));
    return !wasi->has_exited;
}

static inline uint32_t sinter_wasi_exit_code(const sinter_wasi *wasi) {
    return wasi->exit_code;
}
