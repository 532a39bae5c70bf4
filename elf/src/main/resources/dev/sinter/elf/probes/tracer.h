/*
 * The trace that is being recorded, and each thread's log. A thread appends to its log without the lock, from compiled
 * code and from here. Only that thread frees the buffer, so a trace can end while it is in the middle of an event.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "file.h"

typedef struct sinter_log {
    char *cursor, *end;
    /* A flight recorder fills its two halves by turns. */
    char *buffer;
    /* What has yet to be written: from here to the cursor, and before that a range in the other half. */
    char *unwritten;
    char *older;
    size_t older_bytes;
    bool has_gap;
    /* The serial number of the trace that it last joined. */
    unsigned trace;
    uint32_t thread;
    struct sinter_log *next;
} sinter_log;

static_assert(offsetof(sinter_log, end) == SINTER_LOG_END, "sinter_log.end");

typedef struct sinter_tracer {
    bool is_recording;
    unsigned serial;
    size_t kept;
    sinter_trace_file file;
    sinter_log *logs;
    /* These outlast each trace. */
    sinter_probes *modules;
    uint32_t next_word;
    bool has_key;
    pthread_key_t key;
} sinter_tracer;

__attribute__((weak)) sinter_tracer sinter_the_tracer;
__attribute__((weak)) __thread sinter_log sinter_this_log;

static inline void sinter_write_log(sinter_log *log) {
    sinter_trace_file *file = &sinter_the_tracer.file;
    size_t bytes = (size_t)(__atomic_load_n(&log->cursor, __ATOMIC_ACQUIRE) - log->unwritten);
    if (log->older_bytes + bytes > 0) {
        sinter_begin_chunk(file, SINTER_TRACE_EVENTS, SINTER_TRACE_EVENTS_HEADER_BYTES + log->older_bytes + bytes);
        sinter_write_clocks(file, log->thread, log->has_gap ? SINTER_TRACE_AFTER_GAP : 0);
        sinter_trace_write(file, log->older, log->older_bytes);
        sinter_trace_write(file, log->unwritten, bytes);
    }
    log->unwritten += bytes;
    log->older_bytes = 0;
    log->has_gap = false;
}

static inline void sinter_write_logs(void) {
    for (sinter_log *log = sinter_the_tracer.logs; log; log = log->next) {
        sinter_write_log(log);
    }
}

static inline void sinter_end_thread(void *own) {
    sinter_log *log = (sinter_log *)own;
    pthread_mutex_lock(&sinter_probes_lock);
    for (sinter_log **link = &sinter_the_tracer.logs; *link; link = &(*link)->next) {
        if (*link == log) {
            if (!sinter_the_tracer.kept) {
                sinter_write_log(log);
            }
            *link = log->next;
            break;
        }
    }
    pthread_mutex_unlock(&sinter_probes_lock);
    free(log->buffer);
    memset(log, 0, sizeof *log);
}

static inline size_t sinter_half_bytes(const sinter_tracer *tracer) {
    return SINTER_EVENT_BYTES * (tracer->kept ? tracer->kept : (size_t)SINTER_TRACE_BUFFERED_EVENTS);
}

static inline bool sinter_join(sinter_tracer *tracer, sinter_log *log) {
    free(log->buffer);
    memset(log, 0, sizeof *log);
    log->buffer = (char *)malloc(sinter_half_bytes(tracer) * (tracer->kept ? 2 : 1));
    if (!log->buffer) {
        tracer->file.error = ENOMEM;
        return false;
    }
    pthread_setspecific(tracer->key, log);
    log->trace = tracer->serial;
    log->thread = (uint32_t)syscall(SYS_gettid);
    log->next = tracer->logs;
    tracer->logs = log;
    return true;
}

/* Returns whether there is now room for any event. */
static inline bool sinter_make_room(sinter_log *log) {
    sinter_tracer *tracer = &sinter_the_tracer;
    if (!__atomic_load_n(&tracer->is_recording, __ATOMIC_RELAXED)) {
        return false;
    }
    pthread_mutex_lock(&sinter_probes_lock);
    bool is_member = tracer->is_recording && log->trace == tracer->serial;
    bool has_room = is_member || (tracer->is_recording && sinter_join(tracer, log));
    char *half = log->buffer;
    if (is_member && tracer->kept) {
        log->has_gap |= log->older_bytes > 0;
        log->older = log->unwritten;
        log->older_bytes = (size_t)(log->cursor - log->unwritten);
        half = log->end == half + sinter_half_bytes(tracer) ? log->end : half;
    } else if (is_member) {
        sinter_write_log(log);
    }
    if (has_room) {
        log->cursor = log->unwritten = half;
        log->end = half + sinter_half_bytes(tracer);
    }
    pthread_mutex_unlock(&sinter_probes_lock);
    return has_room;
}

/* Records an event of this thread's, if a trace is under way. */
static inline void sinter_record_event(uint32_t word, const char *text, size_t length) {
    sinter_log *log = &sinter_this_log;
    size_t bytes = SINTER_EVENT_BYTES + (length + SINTER_EVENT_BYTES - 1) / SINTER_EVENT_BYTES * SINTER_EVENT_BYTES;
    if ((uintptr_t)log->cursor + bytes > (uintptr_t)__atomic_load_n(&log->end, __ATOMIC_RELAXED) && !sinter_make_room(log)) {
        return;
    }
    uint64_t ticks = __builtin_ia32_rdtsc();
    memset(log->cursor, 0, bytes);
    memcpy(log->cursor, &ticks, sizeof ticks);
    memcpy(log->cursor + sizeof ticks, &word, sizeof word);
    memcpy(log->cursor + SINTER_EVENT_BYTES, text, length);
    __atomic_store_n(&log->cursor, log->cursor + bytes, __ATOMIC_RELEASE);
}

static inline int sinter_open_trace(sinter_tracer *tracer, const char *path, size_t kept) {
    int error = tracer->has_key ? 0 : pthread_key_create(&tracer->key, sinter_end_thread);
    if (error) {
        return error;
    }
    tracer->has_key = true;
    tracer->file.error = 0;
    tracer->file.descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (tracer->file.descriptor < 0) {
        return errno;
    }
    sinter_trace_write(&tracer->file, SINTER_TRACE_MAGIC, strlen(SINTER_TRACE_MAGIC));
    sinter_write_clocks(&tracer->file, SINTER_TRACE_VERSION, 0);
    for (const sinter_probes *probes = tracer->modules; probes; probes = probes->next) {
        sinter_write_functions(&tracer->file, probes);
    }
    tracer->kept = kept;
    tracer->serial++;
    __atomic_store_n(&tracer->is_recording, true, __ATOMIC_RELAXED);
    return 0;
}

static inline int sinter_trace_start(const char *path, size_t kept) {
    if (kept != 0 && (kept < SINTER_TRACE_FEWEST_KEPT || kept > SINTER_TRACE_MOST_KEPT)) {
        return EINVAL;
    }
    pthread_mutex_lock(&sinter_probes_lock);
    int error = sinter_the_tracer.is_recording ? EBUSY : sinter_open_trace(&sinter_the_tracer, path, kept);
    pthread_mutex_unlock(&sinter_probes_lock);
    return error;
}

static inline int sinter_trace_stop(void) {
    sinter_tracer *tracer = &sinter_the_tracer;
    int error = 0;
    pthread_mutex_lock(&sinter_probes_lock);
    if (tracer->is_recording) {
        __atomic_store_n(&tracer->is_recording, false, __ATOMIC_RELAXED);
        if (!tracer->kept) {
            sinter_write_logs();
        }
        for (; tracer->logs; tracer->logs = tracer->logs->next) {
            __atomic_store_n(&tracer->logs->end, (char *)NULL, __ATOMIC_RELAXED);
        }
        sinter_begin_chunk(&tracer->file, SINTER_TRACE_END, 0);
        error = close(tracer->file.descriptor) != 0 && !tracer->file.error ? errno : tracer->file.error;
    }
    pthread_mutex_unlock(&sinter_probes_lock);
    return error;
}
