/* Waiting for clocks and descriptors. */

enum {
    SINTER_WASI_SUBSCRIPTION_BYTES = 48,
    SINTER_WASI_EVENT_BYTES = 32,
    SINTER_WASI_MAX_SUBSCRIPTIONS = 4 * SINTER_WASI_MAX_DESCRIPTORS
};

enum { SINTER_WASI_EVENT_CLOCK, SINTER_WASI_EVENT_READ, SINTER_WASI_EVENT_WRITE };

typedef struct {
    uint64_t user_data;
    uint8_t type;
    /* One that cannot be waited for is due at once, and its event has this error. */
    int error;
    /* Nanoseconds from the start of the call until it is due. */
    uint64_t delay;
    struct pollfd *watch;
} sinter_wasi_subscription;

typedef struct {
    sinter_wasi_subscription subscriptions[SINTER_WASI_MAX_SUBSCRIPTIONS];
    struct pollfd watches[SINTER_WASI_MAX_SUBSCRIPTIONS];
    nfds_t watch_count;
} sinter_wasi_poll_set;

static inline uint64_t sinter_wasi_now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return sinter_wasi_to_nanoseconds(time);
}

static inline int sinter_wasi_subscribe_to_clock(sinter_wasi_subscription *wanted, const uint8_t *fields) {
    uint32_t clock = sinter_wasi_load(fields, 4);
    uint64_t timeout = sinter_wasi_load(fields + 8, 8);
    uint16_t is_absolute = sinter_wasi_load(fields + 24, 2);
    if (clock > SINTER_WASI_LAST_CLOCK || is_absolute > 1) return EINVAL;
    /* Processor time stands still while the module sleeps. */
    if (clock > CLOCK_MONOTONIC) return ENOTSUP;
    uint64_t origin = is_absolute ? sinter_wasi_now(clock) : 0;
    wanted->delay = timeout > origin ? timeout - origin : 0;
    return 0;
}

static inline int sinter_wasi_subscribe_to_file(
    sinter_wasi_subscription *wanted, const sinter_wasi_descriptor *file, sinter_wasi_poll_set *set) {
    bool reads = wanted->type == SINTER_WASI_EVENT_READ;
    if (!file) return EBADF;
    if (!sinter_wasi_allows(
            file, SINTER_RIGHT_POLL_FD_READWRITE | (reads ? SINTER_RIGHT_FD_READ : SINTER_RIGHT_FD_WRITE)))
        return SINTER_WASI_ENOTCAPABLE;
    wanted->delay = UINT64_MAX;
    wanted->watch = &set->watches[set->watch_count++];
    wanted->watch->fd = file->host;
    wanted->watch->events = reads ? POLLIN : POLLOUT;
    return 0;
}

/* Writes the event of a subscription, if it is due. */
static inline bool sinter_wasi_report(const sinter_wasi_subscription *wanted, uint64_t elapsed, uint8_t *event) {
    int ready = wanted->watch ? wanted->watch->revents : 0;
    if (!ready && elapsed < wanted->delay) return false;
    int readable = 0;
    if (ready & POLLIN) ioctl(wanted->watch->fd, FIONREAD, &readable);
    uint64_t fields[SINTER_WASI_EVENT_BYTES / 8] = {
        wanted->user_data,
        sinter_wasi_error(ready & POLLNVAL ? EBADF : wanted->error) | (uint64_t)wanted->type << 16,
        readable < 0 ? 0 : (uint64_t)readable,
        (ready & (POLLHUP | POLLERR)) != 0,
    };
    memcpy(event, fields, sizeof fields);
    return true;
}

static inline int sinter_wasi_await_events(
    sinter_wasi_poll_set *set, uint32_t count, uint8_t *events, uint8_t *result) {
    uint64_t delay = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (set->subscriptions[i].delay < delay) delay = set->subscriptions[i].delay;
    }
    uint64_t start = sinter_wasi_now(CLOCK_MONOTONIC), elapsed = 0;
    uint32_t reported = 0;
    while (!reported) {
        struct timespec timeout = sinter_wasi_to_timespec(delay - elapsed);
        if (syscall(SYS_ppoll, set->watches, set->watch_count, &timeout, 0L, 0L) < 0 && errno != EINTR) return errno;
        elapsed = sinter_wasi_now(CLOCK_MONOTONIC) - start;
        for (uint32_t i = 0; i < count; i++) {
            reported +=
                sinter_wasi_report(&set->subscriptions[i], elapsed, events + reported * SINTER_WASI_EVENT_BYTES);
        }
    }
    sinter_wasi_store(result, 4, reported);
    return 0;
}

static inline int sinter_wasi_poll_oneoff(sinter_wasi_request *call) {
    uint32_t input_address = sinter_wasi_next_i32(call);
    uint32_t output_address = sinter_wasi_next_i32(call);
    uint32_t count = sinter_wasi_next_at_most(call, SINTER_WASI_MAX_SUBSCRIPTIONS);
    sinter_wasi_require(call, count, EINVAL);
    const uint8_t *input = sinter_wasi_region(call, input_address, (uint64_t)count * SINTER_WASI_SUBSCRIPTION_BYTES);
    uint8_t *events = sinter_wasi_region(call, output_address, (uint64_t)count * SINTER_WASI_EVENT_BYTES);
    uint8_t *result = sinter_wasi_next_region(call, 4);
    if (call->error) return call->error;
    sinter_wasi_poll_set *set = (sinter_wasi_poll_set *)calloc(1, sizeof *set);
    if (!set) return ENOMEM;
    for (uint32_t i = 0; i < count; i++, input += SINTER_WASI_SUBSCRIPTION_BYTES) {
        sinter_wasi_subscription *wanted = &set->subscriptions[i];
        wanted->user_data = sinter_wasi_load(input, 8);
        wanted->type = input[8];
        sinter_wasi_require(call, wanted->type <= SINTER_WASI_EVENT_WRITE, EINVAL);
        wanted->error = wanted->type == SINTER_WASI_EVENT_CLOCK
            ? sinter_wasi_subscribe_to_clock(wanted, input + 16)
            : sinter_wasi_subscribe_to_file(
                  wanted, sinter_wasi_find_descriptor(call->wasi, sinter_wasi_load(input + 16, 4)), set);
    }
    int error = call->error ? call->error : sinter_wasi_await_events(set, count, events, result);
    free(set);
    return error;
}
