/* Linear memories. Each is reserved whole, and grows by making more of that accessible. */
#include <stdlib.h>

#include "mapping.h"
#include "records.h"

enum { SINTER_PAGE_BYTES = 1 << 16, SINTER_MOST_PAGES_32 = 1 << 16, SINTER_MOST_PAGES_64 = 1 << 22 };

static inline uint64_t sinter_most_pages(const sinter_limits *limits) {
    uint64_t ceiling = limits->is_64 ? SINTER_MOST_PAGES_64 : SINTER_MOST_PAGES_32;
    return limits->maximum < ceiling ? limits->maximum : ceiling;
}

/* At least a page, so that even a memory that must stay empty has an address. */
static inline uint64_t sinter_bytes_to_reserve(const sinter_limits *limits, bool is_guarded) {
    if (is_guarded && !limits->is_64) {
        return SINTER_GUARDED_BYTES;
    }
    return sinter_most_pages(limits) * SINTER_PAGE_BYTES + SINTER_PAGE_BYTES;
}

/* Makes an empty memory, which owns the reservation at `base`. With no `record`, it has one of its own. */
static inline sinter_memory *sinter_memory_new(
    const sinter_limits *limits, char *base, uint64_t reserved_bytes, sinter_memory_record *record) {
    sinter_memory *memory = (sinter_memory *)calloc(1, sizeof *memory);
    if (!memory) {
        munmap(base, reserved_bytes);
        return NULL;
    }
    memory->record = record ? record : &memory->own_record;
    memory->record->base = memory->own_record.base = (uint8_t *)base;
    memory->record->owner = memory;
    memory->limits = *limits;
    memory->reserved_bytes = reserved_bytes;
    memory->users = 1;
    pthread_mutex_init(&memory->lock, NULL);
    /* A huge page is used only where all of it is accessible, so a small memory stays small. */
    madvise(base, reserved_bytes, MADV_HUGEPAGE);
    return memory;
}

static inline void sinter_memory_retain(sinter_memory *memory) {
    __atomic_add_fetch(&memory->users, 1, __ATOMIC_RELAXED);
}

/* The context that holds the record may be gone already. */
static inline void sinter_memory_release(sinter_memory *memory) {
    if (__atomic_sub_fetch(&memory->users, 1, __ATOMIC_ACQ_REL) == 0) {
        munmap(memory->own_record.base, memory->reserved_bytes);
        pthread_mutex_destroy(&memory->lock);
        free(memory);
    }
}

static inline uint8_t *sinter_memory_data(const sinter_memory *memory) {
    return memory->record->base;
}

static inline uint64_t sinter_memory_size(const sinter_memory *memory) {
    return __atomic_load_n(&memory->record->length, __ATOMIC_ACQUIRE);
}

static inline void *sinter_memory_range(const sinter_memory *memory, uint64_t address, uint64_t length) {
    uint64_t size = sinter_memory_size(memory);
    return length <= size && address <= size - length ? sinter_memory_data(memory) + address : NULL;
}

static inline int64_t sinter_memory_grow(sinter_memory *memory, uint64_t pages) {
    pthread_mutex_lock(&memory->lock);
    uint64_t size = sinter_memory_size(memory);
    bool has_grown = pages <= sinter_most_pages(&memory->limits) - size / SINTER_PAGE_BYTES &&
                     sinter_make_usable(sinter_memory_data(memory) + size, pages * SINTER_PAGE_BYTES);
    if (has_grown) {
        for (int i = 0; memory->record->fences && i < SINTER_FENCE_COUNT; i++) {
            memory->record->fences[i] += pages * SINTER_PAGE_BYTES;
        }
        __atomic_store_n(&memory->record->length, size + pages * SINTER_PAGE_BYTES, __ATOMIC_SEQ_CST);
    }
    pthread_mutex_unlock(&memory->lock);
    return has_grown ? (int64_t)(size / SINTER_PAGE_BYTES) : -1;
}
