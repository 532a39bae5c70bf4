/* Turns compiled code's faults in the guard of a memory into traps. Every other fault goes where it went before. */
#include <signal.h>
#include <string.h>

#include "records.h"

__attribute__((weak)) pthread_once_t sinter_handler_once = PTHREAD_ONCE_INIT;
__attribute__((weak)) struct sigaction sinter_previous_handler;

static inline bool sinter_is_in_memory(const sinter_instance *instance, uintptr_t address) {
    for (size_t index = 0; index < instance->memory_count; index++) {
        const sinter_memory *memory = instance->memories[index];
        if (address - (uintptr_t)memory->record->base < memory->reserved_bytes) {
            return true;
        }
    }
    return false;
}

/* The image whose access this was, or NULL. Only this thread uses the store that it is running in. */
static inline const sinter_image *sinter_faulting_image(uintptr_t instruction, uintptr_t address) {
    const sinter_store *store = sinter_this_thread.store;
    for (const sinter_instance *instance = store ? store->instances : NULL; instance;
         instance = instance->next_in_store) {
        if (sinter_partition_at(instance->module->image, instruction) && sinter_is_in_memory(instance, address)) {
            return instance->module->image;
        }
    }
    return NULL;
}

/* Does what the kernel would have done without us. */
static inline void sinter_pass_on(int number, siginfo_t *information, void *context, bool was_sent) {
    struct sigaction previous = sinter_previous_handler;
    if (previous.sa_handler == SIG_IGN && was_sent) {
        return;
    }
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        /* A real fault happens again on return. */
        signal(number, SIG_DFL);
        if (was_sent) {
            raise(number);
        }
        return;
    }
    if ((unsigned)previous.sa_flags & SA_RESETHAND) {
        sinter_previous_handler.sa_handler = SIG_DFL;
    }
    if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, information, context);
    } else {
        previous.sa_handler(number);
    }
}

static inline void sinter_handle_fault(int number, siginfo_t *information, void *context) {
    struct sigcontext *registers = (struct sigcontext *)(void *)&((ucontext_t *)context)->uc_mcontext;
    bool was_sent = information->si_code <= 0;
    const sinter_image *image =
        was_sent ? NULL : sinter_faulting_image(registers->rip, (uintptr_t)information->si_addr);
    if (image) {
        registers->rax = registers->rip;
        registers->rip = (uintptr_t)(sinter_code(&image->first) + image->fault);
    } else {
        sinter_pass_on(number, information, context, was_sent);
    }
}

/* On a thread with no alternate stack, the handler runs in the slack that the store's stack keeps for it. */
static inline void sinter_install_handler(void) {
    sigaction(SIGSEGV, NULL, &sinter_previous_handler);
    struct sigaction action = sinter_previous_handler;
    action.sa_sigaction = sinter_handle_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | (action.sa_flags & (SA_NODEFER | SA_RESTART));
    sigaction(SIGSEGV, &action, NULL);
}
