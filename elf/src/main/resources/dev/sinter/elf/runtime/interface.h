/* What all compiled modules offer a host. */
#if !defined(__x86_64__) || !defined(__linux__)
#error "this module was compiled for Linux on x86-64"
#endif

#if !defined(_DEFAULT_SOURCE) && defined(__GLIBC__)
#error "the runtime needs POSIX: include this header before the system's, or compile with -D_DEFAULT_SOURCE"
#elif !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE 1
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "status.h"

enum { SINTER_INNER_FRAMES = 24, SINTER_OUTER_FRAMES = 8, SINTER_MESSAGE_BYTES = 256 };

typedef union sinter_v128 {
    uint8_t u8[16];
    uint16_t u16[8];
    uint32_t u32[4];
    uint64_t u64[2];
    float f32[4];
    double f64[2];
} sinter_v128;

/* A funcref means something only to the instance that it came from, and to those linked to it. */
typedef struct sinter_descriptor *sinter_funcref;
typedef void *sinter_externref;

/* An exnref is bound in the same way. To keep one while the module runs again, use sinter_exnref_hold. */
typedef struct sinter_exception *sinter_exnref;

/* A value of any type. */
typedef union sinter_slot {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    sinter_v128 v128;
    sinter_funcref funcref;
    sinter_externref externref;
    sinter_exnref exnref;
} sinter_slot;

/* A kind of exception. Two are the same if their addresses are. */
typedef struct sinter_tag sinter_tag;

/* Why a call did not return SINTER_OK. */
typedef struct sinter_trap {
    sinter_status status;
    char message[SINTER_MESSAGE_BYTES];
    /* For SINTER_EXITED. */
    uint32_t exit_code;
    /* For SINTER_THROWN: the exception's tag and values, while its instance lasts. Otherwise NULL. */
    const sinter_tag *tag;
    const sinter_slot *payload;
    /* The functions that were running, inlined ones too, innermost first. */
    const char *frames[SINTER_INNER_FRAMES + SINTER_OUTER_FRAMES];
    size_t frame_count;
    /* How many more there were, after the first SINTER_INNER_FRAMES. */
    size_t omitted_frames;
    /* Where each frame was, as the module's DWARF has it; or NULL and 0. */
    const char *files[SINTER_INNER_FRAMES + SINTER_OUTER_FRAMES];
    uint32_t lines[SINTER_INNER_FRAMES + SINTER_OUTER_FRAMES];
} sinter_trap;

typedef struct sinter_instance sinter_instance;
typedef struct sinter_memory sinter_memory;

/* A table that one instance exports, for another to import. */
typedef struct sinter_table {
    struct sinter_table_record *record;
    struct sinter_store *store;
    int element_type;
    bool is_64;
} sinter_table;

/* This thread's latest failure. The next one overwrites it. */
static inline const sinter_trap *sinter_last_trap(void);

/* Prints the message and the call stack. */
static inline void sinter_print_trap(FILE *out, const sinter_trap *trap);

/* In an imported function, `return sinter_fail("why")` unwinds the module. The message is copied. */
static inline sinter_status sinter_fail(const char *message);

/* In an imported function, `return sinter_throw(tag, payload)` throws an exception. The values are copied. */
static inline sinter_status sinter_throw(const sinter_tag *tag, const sinter_slot *payload);

/* An exnref stays valid until it has been released as often as held, or its instance is freed. Both accept NULL. */
static inline void sinter_exnref_hold(sinter_exnref exception);
static inline void sinter_exnref_release(sinter_exnref exception);

/* A memory never moves. */
static inline uint8_t *sinter_memory_data(const sinter_memory *memory);

/* In bytes. */
static inline uint64_t sinter_memory_size(const sinter_memory *memory);

/* Where `length` bytes at an address that came from the module are, or NULL if any is out of bounds. */
static inline void *sinter_memory_range(const sinter_memory *memory, uint64_t address, uint64_t length);

/* Adds pages of 64 KiB. Returns the earlier number of pages, or -1. */
static inline int64_t sinter_memory_grow(sinter_memory *memory, uint64_t pages);
