/*
 * The exceptions to which references have been made. From time to time those are freed whose addresses stand nowhere
 * that code could read them from. The stack is searched without knowing its types; a number that only looks like a
 * reference keeps one exception for a while, and does no other harm.
 */
#include <stdlib.h>

#include "traps.h"

enum { SINTER_LEAST_ALLOWANCE = 64 << 10 };

/* Its payload follows. */
struct sinter_exception {
    const sinter_tag *tag;
    /* How many more times the host has held it than released it. */
    size_t holds;
    bool is_marked;
    /* The next that is marked, but whose payload has yet to be searched. */
    sinter_exnref next;
};

static inline sinter_slot *sinter_payload_of(sinter_exnref exception) {
    return (sinter_slot *)(void *)(exception + 1);
}

static inline size_t sinter_exception_bytes(const sinter_tag *tag) {
    return sizeof(struct sinter_exception) + tag->value_count * sizeof(sinter_slot);
}

static inline void sinter_exnref_hold(sinter_exnref exception) {
    if (exception) {
        exception->holds++;
    }
}

static inline void sinter_exnref_release(sinter_exnref exception) {
    if (exception) {
        exception->holds--;
    }
}

static inline int sinter_compare_addresses(const void *one, const void *other) {
    uintptr_t left, right;
    memcpy(&left, one, sizeof left);
    memcpy(&right, other, sizeof right);
    return (left > right) - (left < right);
}

/* Marks what any of `count` words refers to, which lie `stride` bytes apart. The heap is sorted, and not empty. */
static inline void sinter_mark(sinter_heap *heap, const void *words, size_t count, size_t stride) {
    uintptr_t least = (uintptr_t)heap->all[0], span = (uintptr_t)heap->all[heap->count - 1] - least;
    heap->allowance += count * sizeof least;
    for (size_t index = 0; index < count; index++) {
        uintptr_t word;
        memcpy(&word, (const char *)words + index * stride, sizeof word);
        void *found = word - least > span ? NULL : bsearch(&word, heap->all, heap->count, sizeof word, sinter_compare_addresses);
        sinter_exnref exception = found ? *(sinter_exnref *)found : NULL;
        if (exception && !exception->is_marked) {
            exception->is_marked = true;
            exception->next = heap->pending;
            heap->pending = exception;
        }
    }
}

static inline void sinter_mark_instance(sinter_heap *heap, const sinter_instance *instance) {
    for (const sinter_root *root = instance->module->roots; root->offset != 0 && !instance->is_broken; root++) {
        const void *place = sinter_export(instance, root->offset, root->is_indirect);
        if (root->is_table) {
            const sinter_table_record *table = (const sinter_table_record *)place;
            sinter_mark(heap, table->base, table->length, sizeof(sinter_exnref));
        } else {
            sinter_mark(heap, place, 1, 0);
        }
    }
}

static inline void sinter_mark_store(sinter_store *store) {
    sinter_heap *heap = &store->heap;
    size_t stack_words = (size_t)(store->stack_end - store->stack_pointer) / sizeof(sinter_exnref);
    sinter_mark(heap, store->stack_pointer, stack_words, sizeof(sinter_exnref));
    sinter_mark(heap, store->slots, SINTER_SLOT_COUNT, sizeof(sinter_slot));
    sinter_mark(heap, store->payload, SINTER_SLOT_COUNT, sizeof(sinter_slot));
    for (const sinter_instance *instance = store->instances; instance; instance = instance->next_in_store) {
        sinter_mark_instance(heap, instance);
    }
    for (size_t index = 0; index < heap->count; index++) {
        if (heap->all[index]->holds > 0) {
            sinter_mark(heap, &heap->all[index], 1, 0);
        }
    }
    while (heap->pending) {
        sinter_exnref exception = heap->pending;
        heap->pending = exception->next;
        sinter_mark(heap, sinter_payload_of(exception), exception->tag->value_count, sizeof(sinter_slot));
    }
}

/* The new allowance follows the work that this takes, which bounds the cost of collections. */
static inline void sinter_collect(sinter_store *store) {
    sinter_heap *heap = &store->heap;
    heap->allowance = SINTER_LEAST_ALLOWANCE;
    if (heap->count == 0) {
        return;
    }
    qsort(heap->all, heap->count, sizeof(sinter_exnref), sinter_compare_addresses);
    sinter_mark_store(store);
    size_t kept = 0;
    for (size_t index = 0; index < heap->count; index++) {
        sinter_exnref exception = heap->all[index];
        if (exception->is_marked) {
            exception->is_marked = false;
            heap->allowance += sinter_exception_bytes(exception->tag);
            heap->all[kept++] = exception;
        } else {
            free(exception);
        }
    }
    heap->count = kept;
}

static inline bool sinter_make_room_in_heap(sinter_heap *heap) {
    if (heap->count < heap->capacity) {
        return true;
    }
    size_t capacity = 2 * heap->capacity + 16;
    void *all = realloc(heap->all, capacity * sizeof(sinter_exnref));
    if (all) {
        heap->all = (sinter_exnref *)all;
        heap->capacity = capacity;
    }
    return all != NULL;
}

/* Makes sure that the exception in flight has a reference. */
static inline sinter_status sinter_capture(sinter_store *store) {
    if (store->exception) {
        return SINTER_OK;
    }
    sinter_heap *heap = &store->heap;
    size_t bytes = sinter_exception_bytes(store->tag);
    if (heap->allowance < bytes) {
        sinter_collect(store);
    }
    sinter_exnref exception = sinter_make_room_in_heap(heap) ? (sinter_exnref)malloc(bytes) : NULL;
    if (!exception) {
        return sinter_fail("no memory for an exception");
    }
    memset(exception, 0, sizeof *exception);
    exception->tag = store->tag;
    memcpy(sinter_payload_of(exception), store->slots, bytes - sizeof *exception);
    heap->allowance -= bytes;
    store->exception = heap->all[heap->count++] = exception;
    return SINTER_OK;
}

/* Makes a reference the exception in flight. */
static inline sinter_status sinter_restore(sinter_store *store, sinter_exnref exception) {
    if (exception != store->exception) {
        store->exception = exception;
        store->landed = NULL;
    }
    store->tag = exception->tag;
    memcpy(store->slots, sinter_payload_of(exception), exception->tag->value_count * sizeof(sinter_slot));
    return SINTER_OK;
}

static inline void sinter_free_heap(sinter_heap *heap) {
    for (size_t index = 0; index < heap->count; index++) {
        free(heap->all[index]);
    }
    free(heap->all);
}
