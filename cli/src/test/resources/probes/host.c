/* Hosts work.wat. It makes its own assertions, and leaves traces for the test to read. */
#include "work.h"

#include <sys/prctl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>

enum { THREADS = 2, RESULT = 141 };

static sinter_probes *probes;
static work_instance *lone;
static int is_over;
static unsigned long events[4];
static char last_text[16];

static sinter_status twice(work_instance *instance, int32_t value, int32_t *result) {
    (void)instance;
    *result = 2 * value;
    return SINTER_OK;
}

static work_instance *instantiate(void) {
    work_imports imports;
    memset(&imports, 0, sizeof imports);
    imports.import_host_twice = twice;
    work_instance *instance;
    assert(work_instantiate(&instance, &imports) == SINTER_OK);
    return instance;
}

static void work(work_instance *instance) {
    int32_t result;
    assert(work_work(instance, &result) == SINTER_OK && result == RESULT);
}

static void count(sinter_event_kind kind, const char *text, size_t length) {
    __atomic_fetch_add(&events[kind], 1, __ATOMIC_RELAXED);
    (void)text;
    (void)length;
}

static void remember(sinter_event_kind kind, const char *text, size_t length) {
    count(kind, text, length);
    snprintf(last_text, sizeof last_text, "%.*s", (int)length, text);
}

static void call_back(sinter_event_kind kind, const char *text, size_t length) {
    count(kind, text, length);
    assert(work_fib(lone, 1, NULL) == SINTER_HOST_FAILED);
}

/* From here on, the kernel ends the process if it asks for a page that is both writable and executable. */
static void forbid_writable_code(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, PROT_WRITE | PROT_EXEC),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PROT_WRITE | PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

static void switch_by_function(void) {
    sinter_probes_set_handler(probes, remember);
    work(lone);
    assert(events[SINTER_EVENT_ENTRY] == 0 && !sinter_probes_are_on(probes, "fib"));
    assert(sinter_probes_switch(probes, "none", true) == ENOENT);

    assert(sinter_probes_switch(probes, "fib", true) == 0);
    assert(sinter_probes_are_on(probes, "fib") && !sinter_probes_are_on(probes, "odd"));
    work(lone);
    assert(events[SINTER_EVENT_ENTRY] == 177 && events[SINTER_EVENT_EXIT] == 177 && strcmp(last_text, "fib") == 0);

    assert(sinter_probes_switch(probes, NULL, false) == 0 && sinter_probes_switch(probes, "sinter.event", true) == 0);
    work(lone);
    assert(events[SINTER_EVENT_ENTRY] == 177 && events[SINTER_EVENT_CUSTOM] == 1 && strcmp(last_text, "begun") == 0);

    sinter_probes_set_handler(probes, call_back);
    assert(work_work(lone, NULL) == SINTER_HOST_FAILED && strstr(sinter_last_trap()->message, "interrupted"));
    sinter_probes_set_handler(probes, NULL);
    work(lone);
}

static void *work_until_over(void *rounds) {
    work_instance *instance = instantiate();
    do {
        work(instance);
    } while (rounds ? --*(int *)rounds > 0 : !__atomic_load_n(&is_over, __ATOMIC_RELAXED));
    work_instance_free(instance);
    return NULL;
}

static void trace_threads(void) {
    assert(sinter_trace_start("missing/threads.trace", 0) == ENOENT && sinter_trace_start("threads.trace", 5) == EINVAL);
    assert(sinter_trace_start("threads.trace", 0) == 0 && sinter_trace_start("other.trace", 0) == EBUSY);
    assert(sinter_probes_switch(probes, NULL, true) == 0);
    pthread_t threads[THREADS];
    int rounds[THREADS] = {100, 200};
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, work_until_over, &rounds[i]);
    }
    assert(work_fail(lone, 10, NULL) == SINTER_TRAP_DIVISION_BY_ZERO);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(sinter_trace_stop() == 0);

    assert(sinter_trace_start("/dev/full", 0) == 0);
    work(lone);
    assert(sinter_trace_stop() == ENOSPC);
}

/* Events go to a flight recorder, which is started and stopped too, and for some of the time to a handler. */
static void switch_under_threads(int cycles) {
    pthread_t threads[THREADS];
    memset(events, 0, sizeof events);
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, work_until_over, NULL);
    }
    for (int cycle = 0; cycle < cycles; cycle++) {
        if (cycle % 500 == 0) {
            assert(sinter_trace_stop() == 0 && sinter_trace_start("/dev/null", cycle % 1500 ? 100 : 0) == 0);
            sinter_probes_set_handler(probes, cycle % 1000 ? NULL : count);
        }
        const char *function = cycle % 3 ? NULL : sinter_probes_name(probes, (size_t)cycle % sinter_probes_count(probes));
        assert(sinter_probes_switch(probes, function, true) == 0 && sinter_probes_switch(probes, function, false) == 0);
    }
    __atomic_store_n(&is_over, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(sinter_trace_stop() == 0 && events[SINTER_EVENT_ENTRY] > 0);
}

int main(int count, char **words) {
    assert(count == 2);
    forbid_writable_code();
    probes = work_module_probes();
    lone = instantiate();
    switch_by_function();
    trace_threads();
    switch_under_threads(atoi(words[1]));
    work_instance_free(lone);
}
