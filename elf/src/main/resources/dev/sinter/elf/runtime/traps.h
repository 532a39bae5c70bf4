/* The record of a thread's latest failure, and the walk of the stack that fills it in. */
#include <stdarg.h>
#include <string.h>

#include "records.h"

static inline const sinter_trap *sinter_last_trap(void) {
    return &sinter_this_thread.trap;
}

/* Starts a new record, with no frames. The arguments may point into the old one. */
__attribute__((format(printf, 2, 3))) static inline sinter_status sinter_record_failure(
    sinter_status status, const char *format, ...) {
    sinter_trap trap;
    memset(&trap, 0, sizeof trap);
    trap.status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trap.message, sizeof trap.message, format, arguments);
    va_end(arguments);
    sinter_this_thread.trap = trap;
    sinter_this_thread.failures++;
    return status;
}

static inline sinter_status sinter_record_status(sinter_status status) {
    return sinter_record_failure(status, "%s", sinter_status_text(status));
}

static inline sinter_status sinter_fail(const char *message) {
    return sinter_record_failure(SINTER_HOST_FAILED, "%s", message);
}

static inline void sinter_add_frame(sinter_trap *trap, const char *names, const sinter_origin *origin) {
    if (trap->frame_count == SINTER_INNER_FRAMES + SINTER_OUTER_FRAMES) {
        for (size_t outer = SINTER_INNER_FRAMES + 1; outer < trap->frame_count; outer++) {
            trap->frames[outer - 1] = trap->frames[outer];
            trap->files[outer - 1] = trap->files[outer];
            trap->lines[outer - 1] = trap->lines[outer];
        }
        trap->frame_count--;
        trap->omitted_frames++;
    }
    trap->frames[trap->frame_count] = names + origin->name;
    trap->files[trap->frame_count] = origin->line == 0 ? NULL : names + origin->file;
    trap->lines[trap->frame_count++] = (uint32_t)origin->line;
}

static inline void sinter_add_frames(sinter_trap *trap, const sinter_partition *part, const sinter_span *span) {
    const sinter_origin *origins = (const sinter_origin *)sinter_image_part(part, part->origins);
    for (int32_t origin = span->origin; origin >= 0; origin = origins[origin].caller) {
        sinter_add_frame(trap, (const char *)sinter_image_part(part, part->names), &origins[origin]);
    }
}

/* Also finds an instance of that code. */
static inline const sinter_partition *sinter_find_partition(
    const sinter_store *store, const char *address, const sinter_instance **instance) {
    for (*instance = store->instances; *instance; *instance = (*instance)->next_in_store) {
        const sinter_partition *part = sinter_partition_at((*instance)->module->image, (uintptr_t)address);
        if (part) {
            return part;
        }
    }
    return NULL;
}

static inline const sinter_span *sinter_find_span(const sinter_partition *part, const char *address) {
    const sinter_span *span = (const sinter_span *)sinter_image_part(part, part->spans);
    ptrdiff_t offset = address - sinter_code(part);
    for (int32_t count = part->span_count; count > 1; count -= count / 2) {
        if (span[count / 2].start <= offset) {
            span += count / 2;
        }
    }
    return span;
}

/* Adds the frames of the call that has just been unwound, which still lie on the store's stack. */
static inline void sinter_walk_stack(const sinter_store *store, sinter_trap *trap) {
    const char *address = store->trap_address;
    const char *stack = store->trap_stack_pointer;
    const sinter_instance *instance;
    for (const sinter_partition *part; (part = sinter_find_partition(store, address, &instance)) != NULL;) {
        const sinter_span *span = sinter_find_span(part, address);
        if (span->frame_bytes == SINTER_OUTERMOST_FRAME) {
            return;
        }
        sinter_add_frames(trap, part, span);
        const char *return_address;
        memcpy(&return_address, stack + span->frame_bytes, sizeof return_address);
        stack += (size_t)span->frame_bytes + sizeof return_address;
        address = return_address - 1;
    }
}

static inline void sinter_print_trap(FILE *out, const sinter_trap *trap) {
    fprintf(out, "%s\n", trap->message);
    for (size_t frame = 0; frame < trap->frame_count; frame++) {
        if (frame == SINTER_INNER_FRAMES && trap->omitted_frames > 0) {
            fprintf(out, "  ... %zu more\n", trap->omitted_frames);
        }
        if (trap->files[frame]) {
            fprintf(out, "  at %s (%s:%lu)\n", trap->frames[frame], trap->files[frame], (unsigned long)trap->lines[frame]);
        } else {
            fprintf(out, "  at %s\n", trap->frames[frame]);
        }
    }
}
