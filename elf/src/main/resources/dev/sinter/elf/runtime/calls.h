/* Calls from the host into compiled code, and back out. */
#include "exceptions.h"
#include "floats.h"
#include "unwinding.h"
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

static inline sinter_status sinter_serve(sinter_store *store, int service) {
    switch (service) {
    case SINTER_SERVICE_THROW:
        return sinter_throw_from_code(store);
    case SINTER_SERVICE_CAPTURE:
        return sinter_capture(store);
    case SINTER_SERVICE_RESTORE:
        return sinter_restore(store, store->slots[0].exnref);
    default:
        store->slots[0].i64 = sinter_serve_memory(service, store->slots);
        return SINTER_OK;
    }
}

/* What compiled code calls for a service or an imported function. */
static inline int sinter_host(char *address, int request) {
    sinter_instance *instance = sinter_context_at(address)->owner;
    sinter_slot *slots = instance->store->slots;
    if (request < 0 && request != SINTER_SERVICE_INSERTED_CALL) {
        return sinter_serve(instance->store, request);
    }
    sinter_thread *thread = &sinter_this_thread;
    uint64_t failures = thread->failures;
    sinter_use_host_floats(thread);
    sinter_status status =
        request < 0 ? instance->store->watcher->serve(instance) : instance->module->serve(instance, request, slots);
    sinter_use_standard_floats(thread);
    if (status == SINTER_OK) {
        return SINTER_OK;
    }
    /* A failure that the function passes on keeps its message and frames. */
    if (thread->failures == failures || thread->trap.status != status) {
        sinter_record_status(status);
    }
    /* To the instances of another store, an exception is a failure like any other. */
    if (thread->trap.payload == instance->store->payload) {
        return sinter_throw_from_host(instance->store, &thread->trap);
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
    const sinter_watcher *watcher = instance->store->watcher;
    /* The call that this one is within may belong to another thread. */
    struct sinter_log *outer_log = instance->store->log;
    if (watcher && watcher->begin_call(instance->store) != SINTER_OK) {
        return thread->trap.status;
    }
    sinter_store *outer = thread->store;
    thread->store = instance->store;
    thread->depth++;
    sinter_use_standard_floats(thread);
    int status = ((routine *)(uintptr_t)(sinter_code(&image->first) + image->enter))(address, entry, code);
    sinter_use_host_floats(thread);
    thread->depth--;
    thread->store = outer;
    if (watcher) {
        watcher->end_call((sinter_status)status);
        instance->store->log = outer_log;
    }
    /* An exception has noted its frames on the way. */
    if (status == SINTER_OK || status == SINTER_THROWN) {
        return (sinter_status)status;
    }
    if (status != SINTER_HOST_FAILED) {
        sinter_record_status((sinter_status)status);
    }
    sinter_walk_stack(instance->store, &thread->trap);
    return thread->trap.status;
}

/* The arguments and results are in the store's slots. */
static inline sinter_status sinter_call(sinter_instance *instance, int offset, bool is_indirect) {
    const sinter_descriptor *function = (const sinter_descriptor *)sinter_export(instance, offset, is_indirect);
    return sinter_enter(instance, function->instance, function->entry, function->code);
}
