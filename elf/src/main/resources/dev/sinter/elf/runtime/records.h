/* The structures that compiled code reads and writes, and those that the runtime keeps beside them. */
#include <assert.h>
#include <pthread.h>

#include "abi.h"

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

struct sinter_tag {
    const char *name;
    /* That of a function with the payload for its parameters. */
    uint64_t type;
    size_t value_count;
    struct sinter_store *store;
    /* The next that its instance owns. */
    sinter_tag *next;
};

/* A store's exceptions. */
typedef struct sinter_heap {
    sinter_exnref *all;
    size_t count, capacity;
    /* How many bytes may be added before the next collection. */
    size_t allowance;
    /* During a collection, the first whose payload has yet to be searched. */
    sinter_exnref pending;
} sinter_heap;

/* What a store's stack_pointer points at while the host serves a call. */
typedef struct sinter_host_call {
    const char *outer_stack_pointer;
    const char *registers[SINTER_SAVED_REGISTERS];
    const char *return_address;
} sinter_host_call;

/* What linked instances share. They may hold each other's functions, so all stay until the last is freed. */
typedef struct sinter_store {
    int (*host)(char *instance, int request);
    char *stack_pointer;
    char *host_stack_pointer;
    const char *trap_address;
    const char *trap_stack_pointer;
    sinter_instance *instances;
    size_t users;
    struct sinter_log *log;
    sinter_slot slots[SINTER_SLOT_COUNT];
    /* The exception in flight. */
    const sinter_tag *tag;
    sinter_exnref exception;
    char *landed;
    /* The frames that it has reached. */
    sinter_trap trail;
    /* The values of the latest exception that the host has thrown or been given. */
    sinter_slot payload[SINTER_SLOT_COUNT];
    sinter_heap heap;
    char *stack, *stack_end;
    /* NULL unless an instance is instrumented. */
    const struct sinter_watcher *watcher;
    /* Whether inserted code is calling the host, and whether the host has tried to call back. */
    bool is_interrupted, was_reentered;
} sinter_store;

/* The part of the runtime that only instrumented modules bring. */
typedef struct sinter_watcher {
    sinter_status (*begin_call)(sinter_store *store);
    void (*end_call)(sinter_status status);
    sinter_status (*serve)(sinter_instance *instance);
    /* Hears that an exception has left the function that has a call at this address. */
    sinter_status (*unwound)(const sinter_instance *instance, const char *address);
} sinter_watcher;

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
SINTER_AT(sinter_store, log, SINTER_STORE_LOG);
SINTER_AT(sinter_store, slots, SINTER_STORE_SLOTS);
SINTER_AT(sinter_store, tag, SINTER_STORE_TAG);
SINTER_AT(sinter_store, exception, SINTER_STORE_EXCEPTION);
SINTER_AT(sinter_store, landed, SINTER_STORE_LANDED);
SINTER_AT(sinter_host_call, return_address, SINTER_HOST_CALL_RETURN_ADDRESS);
SINTER_AT(sinter_context, data, (int)sizeof(sinter_context) + SINTER_CONTEXT_DATA);
SINTER_AT(sinter_context, store, (int)sizeof(sinter_context) + SINTER_CONTEXT_STORE);
SINTER_AT(sinter_context, stack_limit, (int)sizeof(sinter_context) + SINTER_CONTEXT_STACK_LIMIT);
#undef SINTER_AT

/* The start of each object's read-only data. */
typedef struct sinter_partition {
    /* These count from the structure itself. */
    int32_t code, spans, landings, origins, names;
    int32_t code_bytes, span_count, landing_count;
} sinter_partition;

/* The start of the first object's. */
typedef struct sinter_image {
    sinter_partition first;
    /* These count from the structure itself, and so does each entry in the array of partitions. */
    int32_t data, instruments, partitions;
    int32_t partition_count;
    /* These count from the first partition's code. */
    int32_t enter, fault, initialiser;
} sinter_image;

/* A run of code with one frame size and one chain of inlined functions. */
typedef struct sinter_span {
    int32_t start, frame_bytes;
    /* A bit for each register of a sinter_host_call that the frame holds, from the last. */
    uint32_t saved : SINTER_SAVED_REGISTERS;
    int32_t origin : 32 - SINTER_SAVED_REGISTERS;
} sinter_span;

/* Where an exception from a call goes on. Both count from the partition's code, and the first ascends. */
typedef struct sinter_landing {
    int32_t return_address, target;
} sinter_landing;

/* A function; a file and a line in it, or two zeros; and the origin that it was inlined into, or -1. */
typedef struct sinter_origin {
    int32_t name, file, line, caller;
} sinter_origin;

/* A memory's size in pages, or a table's in elements. */
typedef struct sinter_limits {
    uint64_t minimum;
    /* UINT64_MAX if there is none. */
    uint64_t maximum;
    bool is_64, is_shared;
} sinter_limits;

/* A global or table that holds exnrefs. A list of them ends with the offset 0. */
typedef struct sinter_root {
    int offset;
    bool is_indirect, is_table;
} sinter_root;

typedef struct sinter_module {
    const sinter_image *image;
    size_t context_bytes;
    size_t memory_count;
    /* The type of the memory that starts at the instance's address, or NULL. */
    const sinter_limits *first_memory;
    const sinter_root *roots;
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
    sinter_tag *tags;
    /* NULL unless the module is instrumented. */
    struct sinter_probes *probes;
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

/* The descriptor, record or value of an export. */
static inline void *sinter_export(const sinter_instance *instance, int offset, bool is_indirect) {
    void *place = instance->address + offset;
    return is_indirect ? *(void **)place : place;
}

static inline const void *sinter_image_part(const void *start, int32_t offset) {
    return (const void *)((uintptr_t)start + (uintptr_t)offset);
}

static inline const char *sinter_code(const sinter_partition *partition) {
    return (const char *)sinter_image_part(partition, partition->code);
}

static inline const sinter_partition *sinter_partition_of(const sinter_image *image, int32_t index) {
    const int32_t *offsets = (const int32_t *)sinter_image_part(image, image->partitions);
    return (const sinter_partition *)sinter_image_part(image, offsets[index]);
}

/* The partition whose code holds an address, or NULL. */
static inline const sinter_partition *sinter_partition_at(const sinter_image *image, uintptr_t address) {
    for (int32_t index = 0; index < image->partition_count; index++) {
        const sinter_partition *partition = sinter_partition_of(image, index);
        if (address - (uintptr_t)sinter_code(partition) < (uintptr_t)partition->code_bytes) {
            return partition;
        }
    }
    return NULL;
}
