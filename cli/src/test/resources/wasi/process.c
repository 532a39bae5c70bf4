// Arguments, environment, clocks, streams and exits.

extern char **environ;

CASE(echo) {
    for (char **word = arguments + 2; *word; word++) printf("[%s]", *word);
    for (char **variable = environ; *variable; variable++) printf("{%s}", *variable);
    __wasi_prestat_t folder;
    for (int number = BOX; !__wasi_fd_prestat_get(number, &folder); number++) {
        uint8_t name[4096] = "";
        OK(__wasi_fd_prestat_dir_name(number, name, folder.u.dir.pr_name_len));
        printf("<%s>", name);
    }
    HOLDS(arguments[0][0]);
}

CASE(copy) {
    for (int next; (next = getchar()) != EOF;) putchar(next);
    HOLDS(feof(stdin));
    fputs("copied", stderr);
}

CASE(exit) {
    exit(atoi(arguments[2]));
}

CASE(raise) {
    EQUAL(proc_raise(31), EINVAL);
    EQUAL(proc_raise(18), ENOTSUP);
    OK(proc_raise(0));
    OK(proc_raise(13));
    if (!failures) OK(proc_raise(15));
}

CASE(trap) {
    __builtin_trap();
}

CASE(spin) {
    for (volatile int forever = 1; forever;) continue;
}

CASE(sleep) {
    sleep(100000);
    __wasi_proc_exit(1);
}

CASE(allocate) {
    void *volatile block = malloc(64 << 20);
    exit(block ? 0 : 2);
}

CASE(leak) {
    for (int i = 0; i < 10; i++) HOLDS(open("left-open", O_RDWR | O_CREAT) > SPARE);
}

CASE(clocks) {
    for (__wasi_clockid_t clock = 0; clock < 4; clock++) {
        __wasi_timestamp_t resolution = 0, first = now(clock);
        OK(__wasi_clock_res_get(clock, &resolution));
        HOLDS(resolution > 0 && first > 0);
        while (now(clock) == first) checks--;
    }
    put("new", "");
    HOLDS(llabs((long long)(status("new", 0).mtim - now(__WASI_CLOCKID_REALTIME))) < 3600000000000);
    __wasi_timestamp_t time;
    EQUAL(__wasi_clock_time_get(4, 0, &time), EINVAL);
    EQUAL(__wasi_clock_res_get(-1, &time), EINVAL);
    OK(__wasi_sched_yield());
}

CASE(randomness) {
    static uint64_t words[10001];
    OK(__wasi_random_get((uint8_t *)words, sizeof words - sizeof *words));
    HOLDS(words[0] && words[9999] && words[0] != words[9999] && !words[10000]);
    OK(__wasi_random_get(NULL, 0));
}
