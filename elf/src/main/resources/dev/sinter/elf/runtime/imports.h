/* Checks what the host gives for each import against the module's type, and hands it to the instance. */
#include "instance.h"

static inline void sinter_import_function(sinter_instance *instance, const char *name, bool is_given) {
    sinter_require(instance, is_given, name, "is missing");
}

static inline void sinter_import_global(sinter_instance *instance, const char *name, int offset, const void *value) {
    if (sinter_require(instance, value != NULL, name, "is missing")) {
        sinter_fill_cell(instance, offset, value);
    }
}

static inline void sinter_import_memory(
    sinter_instance *instance, const char *name, int offset, sinter_memory *memory, const sinter_limits *wanted) {
    if (!memory) {
        sinter_add_memory(instance, offset, false, wanted);
        return;
    }
    const sinter_limits *given = &memory->limits;
    bool fits = given->is_64 == wanted->is_64 && given->is_shared == wanted->is_shared &&
                given->maximum <= wanted->maximum && sinter_memory_size(memory) / SINTER_PAGE_BYTES >= wanted->minimum;
    bool is_safe = !instance->module->is_guarded || given->is_64 || memory->reserved_bytes == SINTER_GUARDED_BYTES;
    bool is_linked = given->is_shared || memory->store == instance->store;
    if (sinter_require(instance, fits, name, "is a memory of another type or size") &&
        sinter_require(instance, is_safe, name, "has no guard pages; compile both modules with the same --bounds") &&
        sinter_require(instance, is_linked, name, "belongs to another instance; name that one in linked_to")) {
        sinter_memory_retain(memory);
        instance->memories[instance->memory_count++] = memory;
        sinter_fill_cell(instance, offset, memory->record);
    }
}

static inline void sinter_import_table(
    sinter_instance *instance, const char *name, int offset, sinter_table table, int element_type,
    const sinter_limits *wanted) {
    if (!table.record) {
        sinter_add_table(instance, offset, wanted);
        return;
    }
    bool fits = table.element_type == element_type && table.is_64 == wanted->is_64 &&
                table.record->length >= wanted->minimum && table.record->capacity <= wanted->maximum;
    bool is_linked = table.store == instance->store;
    if (sinter_require(instance, fits, name, "is a table of another type or size") &&
        sinter_require(instance, is_linked, name, "belongs to another instance; name that one in linked_to")) {
        sinter_fill_cell(instance, offset, table.record);
    }
}

/* A tag that is made new takes the place of the NULL. */
static inline void sinter_import_tag(
    sinter_instance *instance, const char *name, int offset, uint64_t type, size_t value_count, const sinter_tag **tag) {
    if (!*tag) {
        *tag = sinter_add_tag(instance, name, offset, type, value_count);
        return;
    }
    bool is_linked = (*tag)->store == instance->store;
    if (sinter_require(instance, (*tag)->type == type, name, "is a tag of another type") &&
        sinter_require(instance, is_linked, name, "belongs to another instance; name that one in linked_to")) {
        sinter_fill_cell(instance, offset, *tag);
    }
}
