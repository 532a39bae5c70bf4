/* Writes a trace's file. The caller holds the lock. A failure must not disturb the program, so it is kept for the end. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "tables.h"

typedef struct sinter_trace_file {
    int descriptor;
    int error;
} sinter_trace_file;

static inline void sinter_trace_write(sinter_trace_file *file, const void *start, size_t bytes) {
    for (size_t done = 0; done < bytes && !file->error;) {
        ssize_t written = write(file->descriptor, (const char *)start + done, bytes - done);
        done += written < 0 ? 0 : (size_t)written;
        file->error = written < 0 && errno != EINTR ? errno : 0;
    }
}

/* Two fields of four bytes, and then the ticks and the nanoseconds of one instant. */
static inline void sinter_write_clocks(sinter_trace_file *file, uint32_t first, uint32_t second) {
    struct timespec now;
    /* The first reading may have to bind the symbol. */
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t ticks = __builtin_ia32_rdtsc();
    uint64_t fields[] = {first | (uint64_t)second << 32, ticks, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec};
    sinter_trace_write(file, fields, sizeof fields);
}

static inline void sinter_begin_chunk(sinter_trace_file *file, uint32_t kind, size_t bytes) {
    uint32_t fields[] = {kind, (uint32_t)bytes};
    sinter_trace_write(file, fields, sizeof fields);
}

static inline void sinter_write_functions(sinter_trace_file *file, const sinter_probes *probes) {
    uint32_t first = probes->first_word >> SINTER_EVENT_BITS;
    size_t bytes = sizeof first;
    for (size_t index = 0; index < sinter_probes_count(probes); index++) {
        bytes += strlen(sinter_probes_name(probes, index)) + 2;
    }
    char *chunk = (char *)malloc(bytes);
    if (!chunk) {
        file->error = ENOMEM;
        return;
    }
    char *next = (char *)memcpy(chunk, &first, sizeof first) + sizeof first;
    for (size_t index = 0; index < sinter_probes_count(probes); index++) {
        *next++ = (char)sinter_probed_at(probes, index)->is_import;
        next = stpcpy(next, sinter_probes_name(probes, index)) + 1;
    }
    sinter_begin_chunk(file, SINTER_TRACE_FUNCTIONS, bytes);
    sinter_trace_write(file, chunk, bytes);
    free(chunk);
}
