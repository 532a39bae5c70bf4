// poll_oneoff.

static __wasi_subscription_t on_clock(int name, __wasi_clockid_t clock, __wasi_timestamp_t timeout, int flags) {
    return (__wasi_subscription_t){name, {__WASI_EVENTTYPE_CLOCK, {.clock = {clock, timeout, 0, flags}}}};
}

static __wasi_subscription_t on_file(int name, int type, int file) {
    return (__wasi_subscription_t){name, {type, {.fd_read = {file}}}};
}

CASE(sleeping) {
    const __wasi_timestamp_t delay = 20000000;
    for (__wasi_clockid_t clock = 0; clock < 2; clock++) {
        for (int is_absolute = 0; is_absolute < 2; is_absolute++) {
            __wasi_timestamp_t end = now(clock) + delay;
            __wasi_subscription_t wanted[] = {
                on_clock(1, clock, UINT64_MAX, is_absolute),
                on_clock(2, clock, is_absolute ? end : delay, is_absolute),
            };
            __wasi_event_t events[2];
            size_t count;
            OK(__wasi_poll_oneoff(wanted, events, 2, &count));
            HOLDS(count == 1 && events[0].userdata == 2 && !events[0].error && now(clock) >= end);
        }
    }
    OK(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){1, 0}, NULL));
}

CASE(readiness) {
    enum { READ = __WASI_EVENTTYPE_FD_READ, WRITE = __WASI_EVENTTYPE_FD_WRITE };
    put("file", "0123456789");
    int file = open("file", O_RDWR);
    EQUAL(lseek(file, 3, SEEK_SET), 3);
    __wasi_subscription_t wanted[] = {
        on_clock(1, __WASI_CLOCKID_MONOTONIC, UINT64_MAX, 0),
        on_file(2, READ, file),
        on_file(3, WRITE, file),
        on_file(4, READ, CLOSED),
        on_file(5, WRITE, open("file", O_RDONLY)),
        on_clock(6, __WASI_CLOCKID_PROCESS_CPUTIME_ID, 1, 0),
        on_clock(7, 4, 1, 0),
    };
    int errors[] = {0, 0, EBADF, ENOTCAPABLE, ENOTSUP, EINVAL};
    __wasi_event_t events[7];
    size_t count;
    OK(__wasi_poll_oneoff(wanted, events, 7, &count));
    EQUAL(count, 6);
    for (int i = 0; i < 6; i++) {
        HOLDS(events[i].userdata == wanted[i + 1].userdata && events[i].type == wanted[i + 1].u.tag);
        EQUAL(events[i].error, errors[i]);
    }
    EQUAL(events[0].fd_readwrite.nbytes, 7);
    EQUAL(__wasi_poll_oneoff(wanted, events, 0, &count), EINVAL);
    wanted[1].u.tag = 3;
    EQUAL(__wasi_poll_oneoff(wanted, events, 2, &count), EINVAL);
}

// The box has a named pipe for this case and the next.
CASE(pipe) {
    char text[4];
    struct pollfd reader = {open("pipe", O_RDONLY | O_NONBLOCK), POLLIN, 0};
    int writer = open("pipe", O_WRONLY);
    FAILS(read(reader.fd, text, 1), EAGAIN);
    FAILS(lseek(reader.fd, 0, SEEK_SET), ESPIPE);
    EQUAL(poll(&reader, 1, 10), 0);
    EQUAL(write(writer, "ab", 2), 2);
    HOLDS(poll(&reader, 1, -1) == 1 && reader.revents == POLLIN);
    OK(close(writer));
    HOLDS(poll(&reader, 1, -1) == 1 && reader.revents & POLLHUP);
    EQUAL(read(reader.fd, text, 4), 2);
    writer = open("pipe", O_WRONLY);
    OK(close(reader.fd));
    FAILS(write(writer, "c", 1), EPIPE);
}

// More than a pipe holds, and nobody reads.
CASE(blocked_write) {
    write(open("pipe", O_RDWR), calloc(1, 1 << 21), 1 << 21);
    __wasi_proc_exit(1);
}

// Several times what a pipe takes at once, from buffers that end in the middle of a page.
CASE(large_write) {
    static uint8_t sent[12345], received[sizeof sent];
    for (size_t i = 0; i < sizeof sent; i++) sent[i] = i % 251;
    __wasi_ciovec_t buffers[] = {{sent, 5000}, {sent, 0}, {sent + 5000, sizeof sent - 5000}};
    int file = open("pipe", O_RDWR);
    size_t count;
    OK(__wasi_fd_write(file, buffers, 3, &count));
    EQUAL(count, sizeof sent);
    EQUAL(read(file, received, sizeof received), sizeof sent);
    OK(memcmp(sent, received, sizeof sent));
}

CASE(blocked_read) {
    char text;
    read(open("pipe", O_RDWR), &text, 1);
    __wasi_proc_exit(1);
}
