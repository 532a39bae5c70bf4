/* Takes an exception from the host's latest call to the nearest frame that has a landing for it. */
#include "traps.h"

static inline sinter_status sinter_throw(const sinter_tag *tag, const sinter_slot *payload) {
    sinter_record_failure(SINTER_THROWN, "uncaught exception with tag %s", tag->name);
    if (tag->value_count > 0) {
        memmove(tag->store->payload, payload, tag->value_count * sizeof *payload);
    }
    sinter_this_thread.trap.tag = tag;
    sinter_this_thread.trap.payload = tag->store->payload;
    return SINTER_THROWN;
}

static inline void sinter_copy_frames(sinter_trap *target, const sinter_trap *source) {
    target->frame_count = source->frame_count;
    target->omitted_frames = source->omitted_frames;
    memcpy(target->frames, source->frames, source->frame_count * sizeof *source->frames);
    memcpy(target->files, source->files, source->frame_count * sizeof *source->files);
    memcpy(target->lines, source->lines, source->frame_count * sizeof *source->lines);
}

/* Returns NULL unless the call that returns to this address has a handler. */
static inline const char *sinter_find_landing(const sinter_partition *part, const char *return_address) {
    const sinter_landing *landing = (const sinter_landing *)sinter_image_part(part, part->landings);
    ptrdiff_t offset = return_address - sinter_code(part);
    for (int32_t count = part->landing_count; count > 1; count -= count / 2) {
        if (landing[count / 2].return_address <= offset) {
            landing += count / 2;
        }
    }
    return part->landing_count > 0 && landing->return_address == offset ? sinter_code(part) + landing->target : NULL;
}

/* Gives the host's call the registers that a frame has saved for its caller. */
static inline void sinter_recover_registers(sinter_host_call *call, const char *const *return_slot, uint32_t saved) {
    for (int index = 0; index < SINTER_SAVED_REGISTERS; index++) {
        if (saved >> index & 1) {
            call->registers[SINTER_SAVED_REGISTERS - 1 - index] = *--return_slot;
        }
    }
}

static inline void sinter_land(sinter_store *store, const char **return_slot, const char *landing) {
    sinter_host_call *moved = (sinter_host_call *)(void *)(return_slot + 1) - 1;
    memmove(moved, store->stack_pointer, sizeof *moved);
    moved->return_address = landing;
    store->stack_pointer = (char *)moved;
    store->landed = (char *)(moved + 1);
}

/* Returns SINTER_OK if the exception has landed. `is_on_trail` says whether the trail has the first frame already. */
static inline sinter_status sinter_unwind(sinter_store *store, bool is_on_trail) {
    sinter_host_call *call = (sinter_host_call *)(void *)store->stack_pointer;
    for (const char **return_slot = (const char **)(void *)(call + 1) - 1;; is_on_trail = false) {
        const char *address = *return_slot - 1;
        const sinter_instance *instance;
        const sinter_partition *part = sinter_find_partition(store, address, &instance);
        const sinter_span *span = sinter_find_span(part, address);
        if (span->frame_bytes == SINTER_OUTERMOST_FRAME) {
            store->landed = NULL;
            sinter_throw(store->tag, store->slots);
            sinter_copy_frames(&sinter_this_thread.trap, &store->trail);
            return SINTER_THROWN;
        }
        if (!is_on_trail) {
            sinter_add_frames(&store->trail, part, span);
        }
        const char *landing = sinter_find_landing(part, *return_slot);
        if (landing) {
            sinter_land(store, return_slot, landing);
            return SINTER_OK;
        }
        if (instance->probes && store->watcher->unwound(instance, address) != SINTER_OK) {
            return SINTER_HOST_FAILED;
        }
        return_slot += 1 + (size_t)span->frame_bytes / sizeof *return_slot;
        sinter_recover_registers(call, return_slot, span->saved);
    }
}

static inline sinter_status sinter_throw_from_code(sinter_store *store) {
    bool is_passed_on = store->landed == store->stack_pointer + sizeof(sinter_host_call);
    if (!is_passed_on) {
        store->trail.frame_count = store->trail.omitted_frames = 0;
    }
    return sinter_unwind(store, is_passed_on);
}

/* Takes the record of an exception that an imported function has thrown or passed on. */
static inline sinter_status sinter_throw_from_host(sinter_store *store, const sinter_trap *thrown) {
    store->tag = thrown->tag;
    store->exception = NULL;
    memcpy(store->slots, thrown->payload, thrown->tag->value_count * sizeof(sinter_slot));
    sinter_copy_frames(&store->trail, thrown);
    return sinter_unwind(store, false);
}
