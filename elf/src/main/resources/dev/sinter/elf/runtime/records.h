/* The structures that compiled code reads and writes, and those that the runtime keeps beside them. */
#include <assert.h>
#include <pthread.h>

#include "abi.h"

typedef union sinter_slot {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    sinter_v128 v128;
    sinter_funcref funcref;
    sinter_externref externref;
} sinter_slot;

typedef struct sinter_descriptor {
    const void *code;
    char *instance;
    uint64_t type;
    const void *entry;
} sinter_descriptor;

typedef struct sinter_memory_record {
    uint8_t *base;
    uint64_t length;
    sinter_memory *owner;
    uint64_t *fences;
} sinter_memory_record;

typedef struct sinter_table_record {
    void **base;
    uint64_t length;
    uint64_t capacity;
} sinter_table_record;

/* What linked instances share. They may hold each other's functions, so all stay until the last is freed. */
typedef struct sinter_store {
    int (*host)(char *instance, int request);
    char *stack_pointer;
    char *host_stack_pointer;
    const char *trap_address;
    const char *trap_stack_pointer;
    sinter_instance *instances;
    size_t users;
    char *stack;
    sinter_slot slots[SINTER_SLOT_COUNT];
} sinter_store;

/* It ends at the instance's address. */
typedef struct sinter_context {
    sinter_instance *owner;
    const char *data;
    sinter_store *store;
    const char *stack_limit;
} sinter_context;

#define SINTER_AT(type, field, offset) static_assert(offsetof(type, field) == (offset), #type "." #field)
SINTER_AT(sinter_descriptor, instance, SINTER_DESCRIPTOR_INSTANCE);
SINTER_AT(sinter_descriptor, entry, SINTER_DESCRIPTOR_ENTRY);
SINTER_AT(sinter_memory_record, length, SINTER_MEMORY_LENGTH);
SINTER_AT(sinter_memory_record, owner, SINTER_MEMORY_OWNER);
SINTER_AT(sinter_memory_record, fences, SINTER_MEMORY_FENCES);
SINTER_AT(sinter_table_record, capacity, SINTER_TABLE_CAPACITY);
SINTER_AT(sinter_store, stack_pointer, SINTER_STORE_STACK_POINTER);
SINTER_AT(sinter_store, trap_address, SINTER_STORE_TRAP_ADDRESS);
SINTER_AT(sinter_store, trap_stack_pointer, SINTER_STORE_TRAP_STACK_POINTER);
SINTER_AT(sinter_store, instances, SINTER_STORE_OWNER);
SINTER_AT(sinter_store, slots, SINTER_STORE_SLOTS);
SINTER_AT(sinter_context, data, (int)sizeof(sinter_context) + SINTER_CONTEXT_DATA);
SINTER_AT(sinter_context, store, (int)sizeof(sinter_context) + SINTER_CONTEXT_STORE);
SINTER_AT(sinter_context, stack_limit, (int)sizeof(sinter_context) + SINTER_CONTEXT_STACK_LIMIT);
#undef SINTER_AT

/* The start of each object's read-only data. */
typedef struct sinter_partition {
    /* These count from the structure itself. */
    int32_t code, spans, origins, names;
    int32_t code_bytes, span_count;
} sinter_partition;

/* The start of the first object's. */
typedef struct sinter_image {
    sinter_partition first;
    /* These count from the structure itself, and so does each entry in the array of partitions. */
    int32_t data, partitions;
    int32_t partition_count;
    /* These count from the first partition's code. */
    int32_t enter, fault, initialiser;
} sinter_image;

/* A run of code with one frame size and one chain of inlined functions. */
typedef struct sinter_span {
    int32_t start, frame_bytes, origin;
} sinter_span;

/* A function, and the origin that it was inlined into, or -1. */
typedef struct sinter_origin {
    int32_t name, caller;
} sinter_origin;

/* A memory's size in pages, or a table's in elements. */
typedef struct sinter_limits {
    uint64_t minimum;
    /* UINT64_MAX if there is none. */
    uint64_t maximum;
    bool is_64, is_shared;
} sinter_limits;

typedef struct sinter_module {
    const sinter_image *image;
    size_t context_bytes;
    size_t memory_count;
    /* The type of the memory that starts at the instance's address, or NULL. */
    const sinter_limits *first_memory;
    bool is_guarded;
    /* Calls an imported function. */
    sinter_status (*serve)(sinter_instance *instance, int function, sinter_slot *slots);
    /* Frees what the module's own structure holds. */
    void (*finish)(sinter_instance *instance);
} sinter_module;

struct sinter_memory {
    /* In the context of the instance that defines the memory, or else `own_record`. */
    sinter_memory_record *record;
    sinter_memory_record own_record;
    sinter_limits limits;
    uint64_t reserved_bytes;
    /* Whose instances may import it, unless it is shared. */
    sinter_store *store;
    size_t users;
    /* Guards growth, and the waiters, who are in order of arrival. */
    pthread_mutex_t lock;
    struct sinter_waiter *waiters;
};

struct sinter_instance {
    const sinter_module *module;
    sinter_store *store;
    sinter_instance *next_in_store;
    char *address;
    /* What is reserved from the address on, until the first memory takes it over. */
    size_t spare_bytes;
    sinter_memory **memories;
    size_t memory_count;
    struct sinter_own_table *tables;
    /* Whether a step of instantiation has failed. The later steps then do nothing. */
    bool is_broken;
};

typedef struct sinter_thread {
    /* The store of the innermost call into compiled code, and how many such calls are under way. */
    sinter_store *store;
    int depth;
    /* MXCSR as the host last left it. */
    unsigned host_float_mode;
    uint64_t failures;
    sinter_trap trap;
} sinter_thread;

/* Every translation unit has its own copy of the functions, but the state is weak, and so one for all. */
__attribute__((weak)) __thread sinter_thread sinter_this_thread;

static inline sinter_context *sinter_context_at(char *address) {
    return (sinter_context *)(void *)address - 1;
}

static inline const void *sinter_image_part(const void *start, int32_t offset) {
    return (const void *)((uintptr_t)start + (uintptr_t)offset);
}

static inline const char *sinter_code(const sinter_partition *partition) {
    return (const char *)sinter_image_part(partition, partition->code);
}

/* The partition whose code holds an address, or NULL. */
static inline const sinter_partition *sinter_partition_at(const sinter_image *image, uintptr_t address) {
    const int32_t *offsets = (const int32_t *)sinter_image_part(image, image->partitions);
    for (int32_t index = 0; index < image->partition_count; index++) {
        const sinter_partition *partition = (const sinter_partition *)sinter_image_part(image, offsets[index]);
        if (address - (uintptr_t)sinter_code(partition) < (uintptr_t)partition->code_bytes) {
            return partition;
        }
    }
    return NULL;
}
