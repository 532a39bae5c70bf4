/* Waiting for clocks and descriptors. */

enum { SUBSCRIPTION_BYTES = 48, EVENT_BYTES = 32, MAX_SUBSCRIPTIONS = 4 * MAX_DESCRIPTORS };

enum { EVENT_CLOCK, EVENT_READ, EVENT_WRITE };

typedef struct {
    uint64_t user_data;
    uint8_t type;
    /* One that cannot be waited for is due at once, and its event has this error. */
    int error;
    /* Nanoseconds from the start of the call until it is due. */
    uint64_t delay;
    struct pollfd *watch;
} subscription;

typedef struct {
    subscription subscriptions[MAX_SUBSCRIPTIONS];
    struct pollfd watches[MAX_SUBSCRIPTIONS];
    nfds_t watch_count;
} poll_set;

static uint64_t now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return to_nanoseconds(time);
}

static int subscribe_to_clock(subscription *wanted, const uint8_t *fields) {
    uint32_t clock = load(fields, 4);
    uint64_t timeout = load(fields + 8, 8);
    uint16_t is_absolute = load(fields + 24, 2);
    if (clock > LAST_CLOCK || is_absolute > 1) return EINVAL;
    /* Processor time stands still while the module sleeps. */
    if (clock > CLOCK_MONOTONIC) return ENOTSUP;
    uint64_t origin = is_absolute ? now(clock) : 0;
    wanted->delay = timeout > origin ? timeout - origin : 0;
    return 0;
}

static int subscribe_to_file(subscription *wanted, const descriptor *file, poll_set *set) {
    bool reads = wanted->type == EVENT_READ;
    if (!file) return EBADF;
    if (!allows(file, RIGHT_POLL_FD_READWRITE | (reads ? RIGHT_FD_READ : RIGHT_FD_WRITE))) return ENOTCAPABLE;
    wanted->delay = UINT64_MAX;
    wanted->watch = &set->watches[set->watch_count++];
    *wanted->watch = (struct pollfd){.fd = file->host, .events = reads ? POLLIN : POLLOUT};
    return 0;
}

/* Writes the event of a subscription, if it is due. */
static bool report(const subscription *wanted, uint64_t elapsed, uint8_t *event) {
    int ready = wanted->watch ? wanted->watch->revents : 0;
    if (!ready && elapsed < wanted->delay) return false;
    int readable = 0;
    if (ready & POLLIN) ioctl(wanted->watch->fd, FIONREAD, &readable);
    uint64_t fields[EVENT_BYTES / 8] = {
        wanted->user_data,
        wasi_error(ready & POLLNVAL ? EBADF : wanted->error) | wanted->type << 16,
        readable < 0 ? 0 : readable,
        (ready & (POLLHUP | POLLERR)) != 0,
    };
    memcpy(event, fields, sizeof fields);
    return true;
}

static int await_events(poll_set *set, uint32_t count, uint8_t *events, uint8_t *result) {
    uint64_t delay = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (set->subscriptions[i].delay < delay) delay = set->subscriptions[i].delay;
    }
    uint64_t start = now(CLOCK_MONOTONIC), elapsed = 0;
    uint32_t reported = 0;
    while (!reported) {
        struct timespec timeout = to_timespec(delay - elapsed);
        if (ppoll(set->watches, set->watch_count, &timeout, NULL) < 0 && errno != EINTR) return errno;
        elapsed = now(CLOCK_MONOTONIC) - start;
        for (uint32_t i = 0; i < count; i++) {
            reported += report(&set->subscriptions[i], elapsed, events + reported * EVENT_BYTES);
        }
    }
    store(result, 4, reported);
    return 0;
}

static int wasi_poll_oneoff(request *call) {
    uint32_t input_address = next_i32(call);
    uint32_t output_address = next_i32(call);
    uint32_t count = next_at_most(call, MAX_SUBSCRIPTIONS);
    require(call, count, EINVAL);
    const uint8_t *input = region(call, input_address, (uint64_t)count * SUBSCRIPTION_BYTES);
    uint8_t *events = region(call, output_address, (uint64_t)count * EVENT_BYTES);
    uint8_t *result = next_region(call, 4);
    if (call->error) return call->error;
    poll_set *set = malloc(sizeof *set);
    if (!set) return ENOMEM;
    set->watch_count = 0;
    for (uint32_t i = 0; i < count; i++, input += SUBSCRIPTION_BYTES) {
        subscription *wanted = &set->subscriptions[i];
        *wanted = (subscription){.user_data = load(input, 8), .type = input[8]};
        require(call, wanted->type <= EVENT_WRITE, EINVAL);
        wanted->error = wanted->type == EVENT_CLOCK
            ? subscribe_to_clock(wanted, input + 16)
            : subscribe_to_file(wanted, find_descriptor(call->wasi, load(input + 16, 4)), set);
    }
    int error = call->error ? call->error : await_events(set, count, events, result);
    free(set);
    return error;
}
