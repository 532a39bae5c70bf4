/* WASI preview 1, the import module wasi_snapshot_preview1, for Linux 5.8 or later. */
#ifndef SINTER_WASI_H
#define SINTER_WASI_H

#include <stdbool.h>
#include <stdint.h>

/* What one instance sees of the system. It serves one thread at a time. */
typedef struct sinter_wasi sinter_wasi;

typedef struct sinter_wasi_request sinter_wasi_request;

typedef struct sinter_wasi_function {
    const char *name;
    /* One letter for each value: i for an i32, I for an i64. */
    const char *parameters;
    const char *results;
    int (*serve)(sinter_wasi_request *);
} sinter_wasi_function;

/*
 * Makes a context with the process's standard streams, which it never closes, and no folders. The arguments start with
 * the program's name, and the environment holds NAME=VALUE. Both lists end with NULL, or are NULL, and are copied.
 * Returns NULL if memory runs out.
 */
static inline sinter_wasi *sinter_wasi_new(const char *const *arguments, const char *const *environment);

/* Lets the module reach what is beneath the folder `host`, under the name `guest`. Returns 0 or an errno. */
static inline int sinter_wasi_add_folder(sinter_wasi *wasi, const char *host, const char *guest);

/* Closes the folders, and whatever the module left open. Accepts NULL. */
static inline void sinter_wasi_free(sinter_wasi *wasi);

/* Returns NULL if WASI has no function of this name. */
static inline const sinter_wasi_function *sinter_wasi_find(const char *name);

/*
 * Calls a function on the memory that the module exports as "memory", or on NULL and 0 if there is none. The arguments
 * are in slots of 16 bytes, and the result replaces the first. Returns false if the program has ended: the caller then
 * unwinds it, and asks for the exit code.
 */
static inline bool sinter_wasi_call(
    sinter_wasi *wasi, const sinter_wasi_function *function, uint8_t *memory, uint64_t length, void *slots);

static inline uint32_t sinter_wasi_exit_code(const sinter_wasi *wasi);

#endif
