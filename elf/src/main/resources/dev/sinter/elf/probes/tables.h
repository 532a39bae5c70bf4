/* What an instrumented image reads and writes, and the names in it. */
#include <string.h>

#include "../runtime/records.h"
#include "abi.h"

typedef struct sinter_probed {
    int32_t name, is_import, first_sled, sled_count;
} sinter_probed;

/* The offsets count from the partition's code. Sleds are in the order of those. */
typedef struct sinter_sled {
    int32_t partition, offset, detour;
    /* The index of its function, or -1 if all the sleds of that are those of machine passes. */
    int32_t function;
} sinter_sled;

typedef struct sinter_counter_array {
    int32_t name, length;
} sinter_counter_array;

/* In the first object's read-only data. */
typedef struct sinter_instruments {
    /* These count from the structure itself. */
    int32_t record, functions, sleds, counters, names;
    int32_t function_count, sled_count, counter_count;
} sinter_instruments;

/* The image's record. Its counters follow. */
struct sinter_probes {
    uint32_t first_word;
    sinter_handler *handler;
    /* NULL until the first use. */
    const sinter_image *image;
    /* Calls a pass's C function. */
    void (*call)(int callee, const uint64_t *arguments);
    sinter_probes *next;
};

static_assert(offsetof(sinter_probes, first_word) == SINTER_RECORD_FIRST_WORD, "sinter_probes.first_word");
static_assert(offsetof(sinter_probes, handler) == SINTER_RECORD_HANDLER, "sinter_probes.handler");
static_assert(sizeof(sinter_probes) <= SINTER_RECORD_COUNTERS, "sinter_probes");

/* Guards the switching of sleds, since modules may share a page; and the trace. */
__attribute__((weak)) pthread_mutex_t sinter_probes_lock = PTHREAD_MUTEX_INITIALIZER;

static inline const sinter_instruments *sinter_instruments_of(const sinter_image *image) {
    return (const sinter_instruments *)sinter_image_part(image, image->instruments);
}

static inline const sinter_probed *sinter_probed_at(const sinter_probes *probes, size_t index) {
    const sinter_instruments *tables = sinter_instruments_of(probes->image);
    return (const sinter_probed *)sinter_image_part(tables, tables->functions) + index;
}

static inline const char *sinter_instrument_name(const sinter_probes *probes, int32_t name) {
    const sinter_instruments *tables = sinter_instruments_of(probes->image);
    return (const char *)sinter_image_part(tables, tables->names + name);
}

static inline size_t sinter_probes_count(const sinter_probes *probes) {
    return (size_t)sinter_instruments_of(probes->image)->function_count;
}

static inline const char *sinter_probes_name(const sinter_probes *probes, size_t index) {
    return sinter_instrument_name(probes, sinter_probed_at(probes, index)->name);
}

static inline uint64_t *sinter_first_counter(sinter_probes *probes) {
    return (uint64_t *)(void *)((char *)probes + SINTER_RECORD_COUNTERS);
}

static inline uint64_t *sinter_counters(sinter_probes *probes, const char *name, size_t *length) {
    const sinter_instruments *tables = sinter_instruments_of(probes->image);
    const sinter_counter_array *arrays = (const sinter_counter_array *)sinter_image_part(tables, tables->counters);
    uint64_t *counters = sinter_first_counter(probes);
    for (int32_t index = 0; index < tables->counter_count; counters += arrays[index++].length) {
        if (strcmp(sinter_instrument_name(probes, arrays[index].name), name) == 0) {
            if (length) {
                *length = (size_t)arrays[index].length;
            }
            return counters;
        }
    }
    return NULL;
}

static inline void sinter_print_counters(FILE *out, sinter_probes *probes) {
    const sinter_instruments *tables = sinter_instruments_of(probes->image);
    const sinter_counter_array *array = (const sinter_counter_array *)sinter_image_part(tables, tables->counters);
    const uint64_t *counter = sinter_first_counter(probes);
    for (const sinter_counter_array *end = array + tables->counter_count; array < end; array++) {
        for (int index = 0; index < array->length; index++) {
            fprintf(out, "%llu\t%s", (unsigned long long)*counter++, sinter_instrument_name(probes, array->name));
            if (array->length > 1) {
                fprintf(out, "[%d]", index);
            }
            fputc('\n', out);
        }
    }
}
