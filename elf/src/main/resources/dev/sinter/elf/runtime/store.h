/* Making and freeing stores, with their stacks and all that their instances hold. */
#include "calls.h"

enum { SINTER_STACK_BYTES = 16 << 20 };

/* From the bottom: a page that faults, the slack, and the stack proper. */
enum {
    SINTER_STACK_LIMIT_OFFSET = (int)SINTER_SYSTEM_PAGE_BYTES + SINTER_STACK_SLACK,
    SINTER_STACK_MAPPING_BYTES = SINTER_STACK_LIMIT_OFFSET + (int)SINTER_STACK_BYTES
};

/* A table that was made for an import. Its elements follow it in one mapping. */
typedef struct sinter_own_table {
    struct sinter_own_table *next;
    size_t mapped_bytes;
    sinter_table_record record;
} sinter_own_table;

static inline sinter_store *sinter_store_new(void) {
    sinter_store *store = (sinter_store *)calloc(1, sizeof *store);
    char *stack = store ? sinter_map(SINTER_STACK_MAPPING_BYTES, PROT_READ | PROT_WRITE) : NULL;
    if (!stack) {
        free(store);
        return NULL;
    }
    mprotect(stack, SINTER_SYSTEM_PAGE_BYTES, PROT_NONE);
    store->host = sinter_host;
    store->stack = stack;
    store->stack_pointer = store->stack_end = stack + SINTER_STACK_MAPPING_BYTES;
    return store;
}

static inline void sinter_destroy_instance(sinter_instance *instance) {
    instance->module->finish(instance);
    for (size_t index = 0; index < instance->memory_count; index++) {
        sinter_memory_release(instance->memories[index]);
    }
    while (instance->tables) {
        sinter_own_table *table = instance->tables;
        instance->tables = table->next;
        munmap(table, table->mapped_bytes);
    }
    while (instance->tags) {
        sinter_tag *tag = instance->tags;
        instance->tags = tag->next;
        free(tag);
    }
    if (instance->address) {
        size_t below = instance->module->context_bytes;
        munmap(instance->address - below, below + instance->spare_bytes);
    }
    free(instance);
}

static inline void sinter_store_release(sinter_store *store) {
    if (--store->users > 0) {
        return;
    }
    while (store->instances) {
        sinter_instance *instance = store->instances;
        store->instances = instance->next_in_store;
        sinter_destroy_instance(instance);
    }
    sinter_trap *trap = &sinter_this_thread.trap;
    if (trap->payload == store->payload) {
        trap->tag = NULL;
        trap->payload = NULL;
    }
    sinter_free_heap(&store->heap);
    munmap(store->stack, SINTER_STACK_MAPPING_BYTES);
    free(store);
}
