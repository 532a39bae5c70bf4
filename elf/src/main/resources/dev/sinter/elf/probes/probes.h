/* Serves inserted code, and tells the trace when calls into a store begin and end. */
#include "../runtime/calls.h"
#include "sleds.h"
#include "tracer.h"

typedef struct sinter_inserted_call {
    sinter_probes *probes;
    int64_t target;
} sinter_inserted_call;

static_assert(sizeof(sinter_inserted_call) == SINTER_INSERTED_ARGUMENTS, "sinter_inserted_call");
static_assert(SINTER_EVENT_UNWIND == SINTER_WORD_UNWIND, "SINTER_EVENT_UNWIND");

static inline sinter_probes *sinter_probes_of(const sinter_image *image, void (*call)(int, const uint64_t *)) {
    const sinter_instruments *tables = sinter_instruments_of(image);
    sinter_probes *probes = (sinter_probes *)(uintptr_t)sinter_image_part(tables, tables->record);
    sinter_tracer *tracer = &sinter_the_tracer;
    pthread_mutex_lock(&sinter_probes_lock);
    if (!probes->image) {
        probes->image = image;
        probes->call = call;
        probes->first_word = tracer->next_word;
        tracer->next_word += (uint32_t)tables->function_count << SINTER_EVENT_BITS;
        probes->next = tracer->modules;
        tracer->modules = probes;
        if (tracer->is_recording) {
            sinter_write_functions(&tracer->file, probes);
        }
    }
    pthread_mutex_unlock(&sinter_probes_lock);
    return probes;
}

static inline void sinter_probes_set_handler(sinter_probes *probes, sinter_handler *handler) {
    __atomic_store_n(&probes->handler, handler, __ATOMIC_RELEASE);
}

static inline void sinter_raise(sinter_probes *probes, uint32_t word) {
    sinter_record_event(word + probes->first_word, "", 0);
    sinter_handler *handler = __atomic_load_n(&probes->handler, __ATOMIC_ACQUIRE);
    if (handler) {
        const char *name = sinter_probes_name(probes, word >> SINTER_EVENT_BITS);
        handler((sinter_event_kind)(word & ((1u << SINTER_EVENT_BITS) - 1)), name, strlen(name));
    }
}

/* Switching a probe on must change no result, so bytes that are out of bounds give an empty text and no trap. */
static inline void sinter_raise_custom(sinter_probes *probes, const sinter_instance *instance, const uint64_t *arguments) {
    uint64_t length = arguments[1] & arguments[2];
    const void *range =
        instance->memory_count > 0 ? sinter_memory_range(instance->memories[0], arguments[0] & arguments[2], length) : NULL;
    const char *text = range ? (const char *)range : "";
    length = !range ? 0 : length < SINTER_EVENT_MOST_TEXT_BYTES ? length : (uint64_t)SINTER_EVENT_MOST_TEXT_BYTES;
    sinter_record_event((uint32_t)length << SINTER_EVENT_BITS | SINTER_WORD_CUSTOM, text, length);
    sinter_handler *handler = __atomic_load_n(&probes->handler, __ATOMIC_ACQUIRE);
    if (handler) {
        handler(SINTER_EVENT_CUSTOM, text, length);
    }
}

static inline sinter_status sinter_refuse_reentry(void) {
    return sinter_fail("a probe's handler or a pass's callee called the instance that it interrupted");
}

static inline sinter_status sinter_serve_inserted(sinter_instance *instance) {
    sinter_store *store = instance->store;
    const sinter_inserted_call *call =
        (const sinter_inserted_call *)(void *)(store->stack_pointer + SINTER_INSERTED_DISTANCE);
    const uint64_t *arguments = (const uint64_t *)(call + 1);
    store->is_interrupted = true;
    store->was_reentered = false;
    if (call->target == SINTER_INSERTED_PROBE) {
        sinter_raise(call->probes, (uint32_t)arguments[0]);
    } else if (call->target == SINTER_INSERTED_CUSTOM_EVENT) {
        sinter_raise_custom(call->probes, instance, arguments);
    } else {
        call->probes->call((int)call->target, arguments);
    }
    store->is_interrupted = false;
    return store->was_reentered ? sinter_refuse_reentry() : SINTER_OK;
}

static inline sinter_status sinter_raise_unwound(const sinter_instance *instance, const char *address) {
    const sinter_sled *sled = sinter_sled_before(instance->probes, (uintptr_t)address);
    if (!sled || sled->function < 0 || !sinter_is_on(instance->probes, sled)) {
        return SINTER_OK;
    }
    sinter_store *store = instance->store;
    store->is_interrupted = true;
    store->was_reentered = false;
    sinter_use_host_floats(&sinter_this_thread);
    sinter_raise(instance->probes, (uint32_t)sled->function << SINTER_EVENT_BITS | SINTER_WORD_UNWIND);
    sinter_use_standard_floats(&sinter_this_thread);
    store->is_interrupted = false;
    return store->was_reentered ? sinter_refuse_reentry() : SINTER_OK;
}

/* Inserted code stands where the optimiser saw no call, so values are in registers and slots that a call would upset. */
static inline sinter_status sinter_begin_call(sinter_store *store) {
    if (store->is_interrupted) {
        store->was_reentered = true;
        return sinter_refuse_reentry();
    }
    store->log = &sinter_this_log;
    sinter_record_event(SINTER_WORD_CALL_IN, "", 0);
    return SINTER_OK;
}

static inline void sinter_end_call(sinter_status status) {
    bool is_trap = status != SINTER_OK && status != SINTER_HOST_FAILED;
    if (is_trap) {
        const char *cause = sinter_status_text(status);
        sinter_record_event((uint32_t)strlen(cause) << SINTER_EVENT_BITS | SINTER_WORD_TRAP, cause, strlen(cause));
    }
    sinter_record_event(SINTER_WORD_CALL_OVER, "", 0);
    if (is_trap) {
        pthread_mutex_lock(&sinter_probes_lock);
        if (sinter_the_tracer.kept) {
            sinter_write_logs();
        }
        pthread_mutex_unlock(&sinter_probes_lock);
    }
}

static inline void sinter_watch(sinter_instance *instance, sinter_probes *probes) {
    static const sinter_watcher watcher = {
        sinter_begin_call, sinter_end_call, sinter_serve_inserted, sinter_raise_unwound};
    instance->probes = probes;
    instance->store->watcher = &watcher;
}

static inline float sinter_as_float(uint64_t bits) {
    sinter_slot slot;
    slot.i64 = (int64_t)bits;
    return slot.f32;
}

static inline double sinter_as_double(uint64_t bits) {
    sinter_slot slot;
    slot.i64 = (int64_t)bits;
    return slot.f64;
}
