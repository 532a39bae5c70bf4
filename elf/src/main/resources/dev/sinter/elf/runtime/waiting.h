/* memory.atomic.wait and notify. A futex would not do: it compares only 32 bits, and may wake for no reason. */
#include <time.h>

#include "memory.h"

enum { SINTER_WOKEN, SINTER_NOT_EQUAL, SINTER_TIMED_OUT };

/* It lives on the stack of the thread that waits. */
typedef struct sinter_waiter {
    struct sinter_waiter *next;
    uint64_t address;
    bool is_woken;
    pthread_cond_t wake;
} sinter_waiter;

/* The link that points at a waiter; for NULL, the last one. */
static inline sinter_waiter **sinter_link_to_waiter(sinter_memory *memory, const sinter_waiter *waiter) {
    sinter_waiter **link = &memory->waiters;
    while (*link != waiter) {
        link = &(*link)->next;
    }
    return link;
}

static inline struct timespec sinter_deadline(int64_t nanoseconds) {
    const int64_t second = 1000000000;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    int64_t fraction = time.tv_nsec + nanoseconds % second;
    time.tv_sec += nanoseconds / second + fraction / second;
    time.tv_nsec = fraction % second;
    return time;
}

/* The caller holds the memory's lock. A negative timeout is none. */
static inline int sinter_sleep(sinter_memory *memory, uint64_t address, int64_t timeout) {
    sinter_waiter waiter = {NULL, address, false, PTHREAD_COND_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&waiter.wake, &attributes);
    pthread_condattr_destroy(&attributes);

    *sinter_link_to_waiter(memory, NULL) = &waiter;
    struct timespec deadline = sinter_deadline(timeout < 0 ? INT64_MAX : timeout);
    while (!waiter.is_woken && pthread_cond_timedwait(&waiter.wake, &memory->lock, &deadline) == 0) {
    }
    *sinter_link_to_waiter(memory, &waiter) = waiter.next;
    pthread_cond_destroy(&waiter.wake);
    return waiter.is_woken ? SINTER_WOKEN : SINTER_TIMED_OUT;
}

static inline int sinter_wait(sinter_memory *memory, uint64_t address, bool is_64, int64_t expected, int64_t timeout) {
    const void *place = sinter_memory_data(memory) + address;
    pthread_mutex_lock(&memory->lock);
    bool is_equal = is_64 ? __atomic_load_n((const int64_t *)place, __ATOMIC_SEQ_CST) == expected
                          : __atomic_load_n((const int32_t *)place, __ATOMIC_SEQ_CST) == (int32_t)expected;
    int outcome = is_equal ? sinter_sleep(memory, address, timeout) : SINTER_NOT_EQUAL;
    pthread_mutex_unlock(&memory->lock);
    return outcome;
}

static inline uint32_t sinter_notify(sinter_memory *memory, uint64_t address, uint32_t most) {
    uint32_t woken = 0;
    pthread_mutex_lock(&memory->lock);
    for (sinter_waiter *waiter = memory->waiters; waiter && woken < most; waiter = waiter->next) {
        if (waiter->address == address && !waiter->is_woken) {
            waiter->is_woken = true;
            pthread_cond_signal(&waiter->wake);
            woken++;
        }
    }
    pthread_mutex_unlock(&memory->lock);
    return woken;
}
