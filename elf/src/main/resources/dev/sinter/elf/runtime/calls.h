/* Calls from the host into compiled code, and back out. */
#include "floats.h"
#include "traps.h"
#include "waiting.h"

/* Recursion through imported functions uses the thread's own stack, which nothing else guards. */
enum { SINTER_MOST_NESTED_CALLS = 500 };

static inline int64_t sinter_serve_memory(int service, const sinter_slot *slots) {
    sinter_memory *memory = ((const sinter_memory_record *)slots[0].externref)->owner;
    uint64_t operand = (uint64_t)slots[1].i64;
    switch (service) {
    case SINTER_SERVICE_GROW:
        return sinter_memory_grow(memory, operand);
    case SINTER_SERVICE_NOTIFY:
        return sinter_notify(memory, operand, (uint32_t)slots[2].i32);
    default:
        return sinter_wait(memory, operand, service == SINTER_SERVICE_WAIT64, slots[2].i64, slots[3].i64);
    }
}

/* What compiled code calls for a service or an imported function. */
static inline int sinter_host(char *address, int request) {
    sinter_instance *instance = sinter_context_at(address)->owner;
    sinter_slot *slots = instance->store->slots;
    if (request < 0) {
        slots[0].i64 = sinter_serve_memory(request, slots);
        return SINTER_OK;
    }
    sinter_thread *thread = &sinter_this_thread;
    uint64_t failures = thread->failures;
    sinter_use_host_floats(thread);
    sinter_status status = instance->module->serve(instance, request, slots);
    sinter_use_standard_floats(thread);
    if (status == SINTER_OK) {
        return SINTER_OK;
    }
    /* A failure that the function passes on keeps its message and frames. */
    if (thread->failures == failures || thread->trap.status != status) {
        sinter_record_status(status);
    }
    return SINTER_HOST_FAILED;
}

static inline sinter_status sinter_enter(sinter_instance *instance, char *address, const void *entry, const void *code) {
    typedef int routine(char *instance, const void *entry, const void *code);
    const sinter_image *image = instance->module->image;
    sinter_thread *thread = &sinter_this_thread;
    if (thread->depth == SINTER_MOST_NESTED_CALLS) {
        return sinter_record_status(SINTER_TRAP_STACK_EXHAUSTED);
    }
    sinter_store *outer = thread->store;
    thread->store = instance->store;
    thread->depth++;
    sinter_use_standard_floats(thread);
    int status = ((routine *)(uintptr_t)(sinter_code(&image->first) + image->enter))(address, entry, code);
    sinter_use_host_floats(thread);
    thread->depth--;
    thread->store = outer;
    if (status == SINTER_OK) {
        return SINTER_OK;
    }
    if (status != SINTER_HOST_FAILED) {
        sinter_record_status((sinter_status)status);
    }
    sinter_walk_stack(instance->store, &thread->trap);
    return thread->trap.status;
}

/* The descriptor, record or value of an export. */
static inline void *sinter_export(const sinter_instance *instance, int offset, bool is_indirect) {
    void *place = instance->address + offset;
    return is_indirect ? *(void **)place : place;
}

/* The arguments and results are in the store's slots. */
static inline sinter_status sinter_call(sinter_instance *instance, int offset, bool is_indirect) {
    const sinter_descriptor *function = (const sinter_descriptor *)sinter_export(instance, offset, is_indirect);
    return sinter_enter(instance, function->instance, function->entry, function->code);
}
