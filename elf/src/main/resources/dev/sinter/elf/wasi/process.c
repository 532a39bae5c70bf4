/* Arguments, environment, clocks, randomness and the end of the program. */

static bool copy_strings(string_list *list, const char *const *strings) {
    for (; strings && strings[list->count]; list->count++) list->size += strlen(strings[list->count]) + 1;
    char *end = list->bytes = malloc(list->size + 1);
    for (uint32_t i = 0; end && i < list->count; i++) end = stpcpy(end, strings[i]) + 1;
    return end;
}

static int get_sizes(request *call, const string_list *list) {
    uint8_t *count = next_region(call, 4);
    uint8_t *size = next_region(call, 4);
    if (call->error) return call->error;
    store(count, 4, list->count);
    store(size, 4, list->size);
    return 0;
}

static int get_strings(request *call, const string_list *list) {
    uint8_t *pointers = next_region(call, 4 * (uint64_t)list->count);
    uint32_t address = next_i32(call);
    uint8_t *bytes = region(call, address, list->size);
    if (call->error || !list->count) return call->error;
    memcpy(bytes, list->bytes, list->size);
    for (uint32_t offset = 0; offset < list->size; offset += strlen(list->bytes + offset) + 1, pointers += 4) {
        store(pointers, 4, address + offset);
    }
    return 0;
}

static int wasi_args_sizes_get(request *call) {
    return get_sizes(call, &call->wasi->arguments);
}

static int wasi_args_get(request *call) {
    return get_strings(call, &call->wasi->arguments);
}

static int wasi_environ_sizes_get(request *call) {
    return get_sizes(call, &call->wasi->environment);
}

static int wasi_environ_get(request *call) {
    return get_strings(call, &call->wasi->environment);
}

/* WASI and Linux number their first four clocks alike. */
enum { LAST_CLOCK = CLOCK_THREAD_CPUTIME_ID };

static int query_clock(request *call, clockid_t clock, int (*query)(clockid_t, struct timespec *)) {
    uint8_t *result = next_region(call, 8);
    if (call->error) return call->error;
    struct timespec time;
    if (query(clock, &time)) return errno;
    store(result, 8, to_nanoseconds(time));
    return 0;
}

static int wasi_clock_res_get(request *call) {
    return query_clock(call, next_at_most(call, LAST_CLOCK), clock_getres);
}

static int wasi_clock_time_get(request *call) {
    clockid_t clock = next_at_most(call, LAST_CLOCK);
    next_i64(call); /* The lag that the module would accept. */
    return query_clock(call, clock, clock_gettime);
}

static int wasi_random_get(request *call) {
    struct iovec buffer = next_buffer(call);
    if (call->error) return call->error;
    for (size_t done = 0; done < buffer.iov_len;) {
        ssize_t count = TEMP_FAILURE_RETRY(getrandom((uint8_t *)buffer.iov_base + done, buffer.iov_len - done, 0));
        if (count < 0) return errno;
        done += count;
    }
    return 0;
}

static int wasi_sched_yield(request *call) {
    (void)call;
    return outcome(sched_yield());
}

static int end_program(request *call, uint32_t exit_code) {
    call->wasi->has_exited = true;
    call->wasi->exit_code = exit_code;
    return 0;
}

static int wasi_proc_exit(request *call) {
    return end_program(call, next_i32(call));
}

/* A signal has its default action on the module alone, and never reaches the host. */
static int wasi_proc_raise(request *call) {
    enum { NONE, PIPE = 13, CHLD = 16, CONT, STOP, TSTP, TTIN, TTOU, URG, WINCH = 27, SYS = 30 };
    uint32_t signal = next_at_most(call, SYS);
    if (call->error) return call->error;
    switch (signal) {
    case NONE: case PIPE: case CHLD: case CONT: case URG: case WINCH: return 0;
    case STOP: case TSTP: case TTIN: case TTOU: return ENOTSUP;
    default: return end_program(call, 128 + signal);
    }
}
