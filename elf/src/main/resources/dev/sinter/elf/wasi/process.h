/* Arguments, environment, clocks, randomness and the end of the program. */

static inline bool sinter_wasi_copy_strings(sinter_wasi_string_list *list, const char *const *strings) {
    for (; strings && strings[list->count]; list->count++) list->size += strlen(strings[list->count]) + 1;
    char *end = list->bytes = (char *)malloc(list->size + 1);
    for (uint32_t i = 0; end && i < list->count; i++) end = stpcpy(end, strings[i]) + 1;
    return end;
}

static inline int sinter_wasi_get_sizes(sinter_wasi_request *call, const sinter_wasi_string_list *list) {
    uint8_t *count = sinter_wasi_next_region(call, 4);
    uint8_t *size = sinter_wasi_next_region(call, 4);
    if (call->error) return call->error;
    sinter_wasi_store(count, 4, list->count);
    sinter_wasi_store(size, 4, list->size);
    return 0;
}

static inline int sinter_wasi_get_strings(sinter_wasi_request *call, const sinter_wasi_string_list *list) {
    uint8_t *pointers = sinter_wasi_next_region(call, 4 * (uint64_t)list->count);
    uint32_t address = sinter_wasi_next_i32(call);
    uint8_t *bytes = sinter_wasi_region(call, address, list->size);
    if (call->error || !list->count) return call->error;
    memcpy(bytes, list->bytes, list->size);
    for (uint32_t offset = 0; offset < list->size; offset += strlen(list->bytes + offset) + 1, pointers += 4) {
        sinter_wasi_store(pointers, 4, address + offset);
    }
    return 0;
}

static inline int sinter_wasi_args_sizes_get(sinter_wasi_request *call) {
    return sinter_wasi_get_sizes(call, &call->wasi->arguments);
}

static inline int sinter_wasi_args_get(sinter_wasi_request *call) {
    return sinter_wasi_get_strings(call, &call->wasi->arguments);
}

static inline int sinter_wasi_environ_sizes_get(sinter_wasi_request *call) {
    return sinter_wasi_get_sizes(call, &call->wasi->environment);
}

static inline int sinter_wasi_environ_get(sinter_wasi_request *call) {
    return sinter_wasi_get_strings(call, &call->wasi->environment);
}

/* WASI and Linux number their first four clocks alike. */
enum { SINTER_WASI_LAST_CLOCK = CLOCK_THREAD_CPUTIME_ID };

static inline int sinter_wasi_query_clock(
    sinter_wasi_request *call, clockid_t clock, int (*query)(clockid_t, struct timespec *)) {
    uint8_t *result = sinter_wasi_next_region(call, 8);
    if (call->error) return call->error;
    struct timespec time;
    if (query(clock, &time)) return errno;
    sinter_wasi_store(result, 8, sinter_wasi_to_nanoseconds(time));
    return 0;
}

static inline int sinter_wasi_clock_res_get(sinter_wasi_request *call) {
    return sinter_wasi_query_clock(call, sinter_wasi_next_at_most(call, SINTER_WASI_LAST_CLOCK), clock_getres);
}

static inline int sinter_wasi_clock_time_get(sinter_wasi_request *call) {
    clockid_t clock = sinter_wasi_next_at_most(call, SINTER_WASI_LAST_CLOCK);
    sinter_wasi_next_i64(call); /* The lag that the module would accept. */
    return sinter_wasi_query_clock(call, clock, clock_gettime);
}

static inline int sinter_wasi_random_get(sinter_wasi_request *call) {
    struct iovec buffer = sinter_wasi_next_buffer(call);
    if (call->error) return call->error;
    for (size_t done = 0; done < buffer.iov_len;) {
        ssize_t count;
        SINTER_WASI_COMPLETE(count, getrandom((uint8_t *)buffer.iov_base + done, buffer.iov_len - done, 0));
        if (count < 0) return errno;
        done += count;
    }
    return 0;
}

static inline int sinter_wasi_sched_yield(sinter_wasi_request *call) {
    (void)call;
    return sinter_wasi_outcome(sched_yield());
}

static inline int sinter_wasi_end_program(sinter_wasi_request *call, uint32_t exit_code) {
    call->wasi->has_exited = true;
    call->wasi->exit_code = exit_code;
    return 0;
}

static inline int sinter_wasi_proc_exit(sinter_wasi_request *call) {
    return sinter_wasi_end_program(call, sinter_wasi_next_i32(call));
}

/* A signal has its default action on the module alone, and never reaches the host. */
static inline int sinter_wasi_proc_raise(sinter_wasi_request *call) {
    const uint32_t last_signal = 30;
    /* None, PIPE, CHLD, CONT, URG and WINCH. */
    const uint32_t ignored = 1 << 0 | 1 << 13 | 1 << 16 | 1 << 17 | 1 << 22 | 1 << 27;
    /* STOP, TSTP, TTIN and TTOU. */
    const uint32_t stopping = 1 << 18 | 1 << 19 | 1 << 20 | 1 << 21;
    uint32_t number = sinter_wasi_next_at_most(call, last_signal);
    if (call->error || ignored >> number & 1) return call->error;
    return stopping >> number & 1 ? ENOTSUP : sinter_wasi_end_program(call, 128 + number);
}
