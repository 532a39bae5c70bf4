/* The host's own faults must still reach the host. The argument says what it has set up for them. */
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "values.h"

static sigjmp_buf recovery;
static char *forbidden;

static void recover(int number, siginfo_t *information, void *context) {
    assert(number == SIGSEGV && information->si_addr == forbidden && context);
    siglongjmp(recovery, 1);
}

static void announce(int number) {
    puts(number == SIGSEGV ? "announced" : "another signal");
    fflush(stdout);
}

/* The address is in the module's guard, but the code is the host's. */
static sinter_status visit(values_instance *instance, int32_t argument, int32_t *result) {
    forbidden = (char *)sinter_memory_data(values_memory(instance)) + argument;
    if (!sigsetjmp(recovery, 1)) {
        *(volatile char *)forbidden = 1;
    }
    *result = 1;
    return SINTER_OK;
}

static sinter_status swap(values_instance *instance, int64_t a, double b, double *first, int64_t *second) {
    (void)instance, (void)a, (void)b, (void)first, (void)second;
    return sinter_fail("not called");
}

int main(int count, char **words) {
    assert(count == 2 && !setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
    if (!strcmp(words[1], "recover")) {
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = recover, .sa_flags = SA_SIGINFO}, NULL);
    } else if (!strcmp(words[1], "once")) {
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = announce, .sa_flags = SA_RESETHAND}, NULL);
    }
    int64_t total;
    values_imports imports = {.import_env_swap = swap, .import_env_visit = visit, .import_env_total = &total};
    values_instance *instance;
    int32_t value;
    assert(values_instantiate(&instance, &imports) == SINTER_OK);
    assert(values_load(instance, 1 << 20, &value) == SINTER_TRAP_MEMORY_BOUNDS);
    if (!strcmp(words[1], "look")) {
        struct sigaction current;
        sigaction(SIGSEGV, NULL, &current);
        puts(current.sa_handler == SIG_DFL ? "no handler" : "a handler");
    } else if (!strcmp(words[1], "send")) {
        raise(SIGSEGV);
    } else {
        assert(!values_descend(instance, 1 << 20, &value) && value == 2);
        assert(values_load(instance, 1 << 20, &value) == SINTER_TRAP_MEMORY_BOUNDS);
        puts("recovered");
    }
}
