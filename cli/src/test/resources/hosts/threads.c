#include <assert.h>
#include <pthread.h>
#include <sched.h>

#include "threads.h"

enum { THREADS = 4, ROUNDS = 500, WOKEN = 0, NOT_EQUAL = 1, TIMED_OUT = 2 };

static threads_imports shared;

static void *work(void *unused) {
    threads_instance *instance;
    int32_t value;
    for (int round = 0; round < ROUNDS; round++) {
        assert(!threads_instantiate(&instance, round % 2 ? &shared : NULL));
        assert(threads_count(instance, 1 << 20, NULL) == SINTER_TRAP_MEMORY_BOUNDS);
        assert(!threads_count(instance, 0, NULL));
        threads_instance_free(instance);
    }
    assert(!threads_instantiate(&instance, &shared));
    assert(!threads_wait32(instance, 8, 0, -1, &value) && value == WOKEN);
    threads_instance_free(instance);
    return unused;
}

static long mapped_pages(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    assert(file && fscanf(file, "%ld", &pages) == 1 && !fclose(file));
    return pages;
}

static void run_threads(void) {
    threads_instance *first;
    int32_t value;
    assert(!threads_instantiate(&first, NULL));
    shared.import_env_memory = threads_instance_memory(first);
    assert(!threads_wait32(first, 8, 1, -1, &value) && value == NOT_EQUAL);
    assert(!threads_wait64(first, 8, 1LL << 32, -1, &value) && value == NOT_EQUAL);
    assert(!threads_wait64(first, 8, 0, 1000, &value) && value == TIMED_OUT);

    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
        assert(!pthread_create(&threads[index], NULL, work, NULL));
    }
    for (int woken = 0; woken < THREADS; woken += value) {
        assert(!threads_notify(first, 16, THREADS, &value) && value == 0);
        assert(!threads_notify(first, 8, 1, &value) && value <= 1);
        sched_yield();
    }
    for (int index = 0; index < THREADS; index++) {
        assert(!pthread_join(threads[index], NULL));
    }
    assert(!threads_count(first, 0, &value) && value == THREADS * ROUNDS / 2);
    threads_instance_free(first);
}

int main(void) {
    long before = mapped_pages();
    run_threads();
    /* The C library keeps stacks and heaps for threads. One leaked memory, or a stack in each round, would be more. */
    assert(mapped_pages() - before < (1L << 30) / 4096);
}
