/* Instantiation: sinter_begin, a step for each import, memory and tag in the module's order, and sinter_start. */
#include <errno.h>

#include "faults.h"
#include "processor.h"
#include "store.h"

/* Engines allow a table no more. */
enum { SINTER_MOST_ELEMENTS = 10000000 };

/* CPUID is slow under a hypervisor, so a good answer is remembered. */
__attribute__((weak)) bool sinter_processor_is_checked;

static inline bool sinter_check_processor(void) {
    const char *missing =
        __atomic_load_n(&sinter_processor_is_checked, __ATOMIC_RELAXED) ? NULL : sinter_missing_feature();
    if (missing) {
        sinter_record_failure(
            SINTER_NOT_INSTANTIATED, "this processor lacks %s; the code needs one of level x86-64-v3", missing);
        return false;
    }
    __atomic_store_n(&sinter_processor_is_checked, true, __ATOMIC_RELAXED);
    return true;
}

static inline void sinter_record_shortage(const char *what) {
    sinter_record_failure(SINTER_NOT_INSTANTIATED, "cannot allocate %s: %s", what, strerror(errno));
}

static inline void sinter_lack(sinter_instance *instance, const char *what) {
    sinter_record_shortage(what);
    instance->is_broken = true;
}

static inline const char *sinter_reservation_text(uint64_t bytes) {
    return bytes == SINTER_GUARDED_BYTES ? "8 GiB of address space for a memory (--bounds=explicit needs less)"
                                         : "address space for a memory";
}

static inline void sinter_map_context(sinter_instance *instance) {
    const sinter_module *module = instance->module;
    uint64_t above = module->first_memory ? sinter_bytes_to_reserve(module->first_memory, module->is_guarded) : 0;
    instance->address = sinter_reserve(module->context_bytes, above);
    if (!instance->address) {
        sinter_lack(instance, above > 0 ? sinter_reservation_text(above) : "the instance");
        return;
    }
    sinter_context *context = sinter_context_at(instance->address);
    context->owner = instance;
    context->data = (const char *)sinter_image_part(module->image, module->image->data);
    context->store = instance->store;
    context->stack_limit = instance->store->stack + SINTER_STACK_LIMIT_OFFSET;
    instance->spare_bytes = above;
}

/* Returns `bytes` of zeros that start with a sinter_instance, or NULL. */
static inline sinter_instance *sinter_begin(const sinter_module *module, size_t bytes, sinter_instance *linked_to) {
    if (!sinter_check_processor()) {
        return NULL;
    }
    if (module->is_guarded) {
        pthread_once(&sinter_handler_once, sinter_install_handler);
    }
    char *block = (char *)calloc(1, bytes + module->memory_count * sizeof(sinter_memory *));
    sinter_store *store = !block ? NULL : linked_to ? linked_to->store : sinter_store_new();
    if (!store) {
        sinter_record_shortage("the instance and its stack");
        free(block);
        return NULL;
    }
    sinter_instance *instance = (sinter_instance *)(void *)block;
    instance->module = module;
    instance->memories = (sinter_memory **)(void *)(block + bytes);
    instance->store = store;
    instance->next_in_store = store->instances;
    store->instances = instance;
    store->users++;
    sinter_map_context(instance);
    return instance;
}

/* Returns whether instantiation goes on. */
static inline bool sinter_require(sinter_instance *instance, bool holds, const char *import, const char *fault) {
    if (!holds && !instance->is_broken) {
        sinter_record_failure(SINTER_NOT_INSTANTIATED, "the import %s %s", import, fault);
        instance->is_broken = true;
    }
    return !instance->is_broken;
}

static inline void sinter_fill_cell(sinter_instance *instance, int offset, const void *pointer) {
    memcpy(instance->address + offset, &pointer, sizeof pointer);
}

/* If `holds_record`, the context has room at the offset for the whole record; otherwise, for a pointer to it. */
static inline void sinter_add_memory(
    sinter_instance *instance, int offset, bool holds_record, const sinter_limits *limits) {
    if (instance->is_broken) {
        return;
    }
    uint64_t reserved = sinter_bytes_to_reserve(limits, instance->module->is_guarded);
    char *base = instance->spare_bytes > 0 ? instance->address : sinter_reserve(0, reserved);
    instance->spare_bytes = 0;
    void *record = holds_record ? instance->address + offset : NULL;
    sinter_memory *memory = base ? sinter_memory_new(limits, base, reserved, (sinter_memory_record *)record) : NULL;
    if (!memory) {
        sinter_lack(instance, sinter_reservation_text(reserved));
        return;
    }
    memory->store = instance->store;
    instance->memories[instance->memory_count++] = memory;
    if (!holds_record) {
        sinter_fill_cell(instance, offset, memory->record);
    }
    errno = ENOMEM;
    if (sinter_memory_grow(memory, limits->minimum) < 0) {
        sinter_lack(instance, "the initial pages of a memory");
    }
}

static inline void sinter_add_table(sinter_instance *instance, int offset, const sinter_limits *limits) {
    if (instance->is_broken) {
        return;
    }
    uint64_t capacity = limits->maximum < SINTER_MOST_ELEMENTS ? limits->maximum : (uint64_t)SINTER_MOST_ELEMENTS;
    size_t bytes = sizeof(sinter_own_table) + capacity * sizeof(void *);
    errno = ENOMEM;
    void *mapping = limits->minimum <= capacity ? sinter_map(bytes, PROT_READ | PROT_WRITE) : NULL;
    if (!mapping) {
        sinter_lack(instance, "a table");
        return;
    }
    sinter_own_table *table = (sinter_own_table *)mapping;
    table->next = instance->tables;
    table->mapped_bytes = bytes;
    table->record.base = (void **)(void *)(table + 1);
    table->record.length = limits->minimum;
    table->record.capacity = capacity;
    instance->tables = table;
    sinter_fill_cell(instance, offset, &table->record);
}

/* Returns NULL if instantiation has failed. */
static inline const sinter_tag *sinter_add_tag(
    sinter_instance *instance, const char *name, int offset, uint64_t type, size_t value_count) {
    if (instance->is_broken) {
        return NULL;
    }
    sinter_tag *tag = (sinter_tag *)malloc(sizeof *tag);
    if (!tag) {
        sinter_lack(instance, "a tag");
        return NULL;
    }
    tag->name = name;
    tag->type = type;
    tag->value_count = value_count;
    tag->store = instance->store;
    tag->next = instance->tags;
    instance->tags = tag;
    sinter_fill_cell(instance, offset, tag);
    return tag;
}

/* Runs the initialiser. After a failure the instance is gone. */
static inline sinter_status sinter_start(sinter_instance *instance) {
    const sinter_image *image = instance->module->image;
    sinter_status status = SINTER_NOT_INSTANTIATED;
    if (!instance->is_broken) {
        status = sinter_enter(instance, instance->address, sinter_code(&image->first) + image->initialiser, NULL);
    }
    if (status != SINTER_OK) {
        sinter_store_release(instance->store);
    }
    return status;
}
