/* Serves an instance's imports from WASI. */
#include "../wasi/wasi.c"

typedef struct sinter_system {
    sinter_wasi *wasi;
    bool is_own;
    /* The export "memory", or NULL. */
    const sinter_memory *memory;
} sinter_system;

/* Without a context from the host, the module has the standard streams and nothing else. */
static inline void sinter_system_open(
    sinter_instance *instance, sinter_system *system, sinter_wasi *given, const sinter_memory *memory) {
    system->memory = memory;
    system->is_own = !given;
    system->wasi = given ? given : sinter_wasi_new(NULL, NULL);
    if (!system->wasi) {
        sinter_lack(instance, "the state of WASI");
    }
}

static inline void sinter_system_close(sinter_system *system) {
    if (system->is_own) {
        sinter_wasi_free(system->wasi);
    }
}

/* `function` remembers the look-up of `name`. */
static inline sinter_status sinter_system_call(
    sinter_system *system, const sinter_wasi_function **function, const char *name, sinter_slot *slots) {
    if (!*function) {
        *function = sinter_wasi_find(name);
    }
    const sinter_memory *memory = system->memory;
    uint8_t *data = memory ? sinter_memory_data(memory) : NULL;
    if (sinter_wasi_call(system->wasi, *function, data, memory ? sinter_memory_size(memory) : 0, slots)) {
        return SINTER_OK;
    }
    uint32_t code = sinter_wasi_exit_code(system->wasi);
    sinter_record_failure(SINTER_EXITED, "the program exited with code %u", (unsigned)code);
    sinter_this_thread.trap.exit_code = code;
    return SINTER_EXITED;
}
