/* What an executable does for SINTER_TRACE, SINTER_TRACE_LAST and SINTER_COUNTERS. It follows main.c's refuse. */

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void warn_if_set(const char *name, const char *lack, const char *hint) {
    if (setting(name)) {
        fprintf(stderr, "%s: warning: %s is set, but %s\n  hint: %s\n", program_name, name, lack, hint);
    }
}

static void warn_of_no_probes(void) {
    warn_if_set("SINTER_TRACE", "there are no probes", "compile with --probes");
}

#ifndef SINTER_PROBES_RUNTIME

static void start_watching(void) {
    warn_of_no_probes();
    warn_if_set("SINTER_COUNTERS", "there are no counters", "compile with a plugin that counts");
}

static void stop_watching(void) {}

#else

static FILE *counters_file;

static size_t events_to_keep(void) {
    const char *text = setting("SINTER_TRACE_LAST");
    char *end = NULL;
    unsigned long long count = text ? strtoull(text, &end, 10) : 0;
    if (text && (*end || count < SINTER_TRACE_FEWEST_KEPT || count > SINTER_TRACE_MOST_KEPT)) {
        refuse("invalid value for SINTER_TRACE_LAST: '%s'\n  hint: give a number of events from %d to %d", text,
               SINTER_TRACE_FEWEST_KEPT, SINTER_TRACE_MOST_KEPT);
    }
    return (size_t)count;
}

/* The events before an interrupt are the ones that explain a hang. Unlike a handler, a thread can wait for the lock. */
static void *await_interrupt(void *interrupts) {
    int number;
    sigwait(interrupts, &number);
    pthread_mutex_lock(&sinter_probes_lock);
    sinter_write_logs();
    pthread_sigmask(SIG_UNBLOCK, interrupts, NULL);
    raise(number);
    /* The first process of a container outlives its own signals. */
    _exit(128 + number);
}

static void add_unless_ignored(sigset_t *signals, int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        sigaddset(signals, number);
    }
}

static void write_on_interrupt(void) {
    static sigset_t interrupts;
    sigemptyset(&interrupts);
    add_unless_ignored(&interrupts, SIGINT);
    add_unless_ignored(&interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, NULL);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, await_interrupt, &interrupts);
    if (error) {
        refuse("cannot start a thread for the trace: %s", strerror(error));
    }
}

static void start_watching(void) {
    const char *counters = setting("SINTER_COUNTERS");
    if (counters && !(counters_file = fopen(counters, "we"))) {
        refuse("cannot write %s, which SINTER_COUNTERS names: %s", counters, strerror(errno));
    }
    const char *trace = setting("SINTER_TRACE");
    if (!trace) {
        warn_if_set("SINTER_TRACE_LAST", "SINTER_TRACE is not", "set that to the file for the events");
        return;
    }
    if (sinter_probes_count(program_module_probes()) == 0) {
        warn_of_no_probes();
    }
    int error = sinter_trace_start(trace, events_to_keep());
    if (error) {
        refuse("cannot write %s, which SINTER_TRACE names: %s", trace, strerror(error));
    }
    if ((error = sinter_probes_switch(program_module_probes(), NULL, true))) {
        refuse("cannot switch the probes on: %s\n  hint: the system must let a process make pages executable", strerror(error));
    }
    write_on_interrupt();
}

static void stop_watching(void) {
    int error = sinter_trace_stop();
    if (counters_file) {
        sinter_print_counters(counters_file, program_module_probes());
        if (ferror(counters_file) | fclose(counters_file)) {
            refuse("cannot write %s: %s", setting("SINTER_COUNTERS"), strerror(errno));
        }
    }
    if (error) {
        refuse("the trace is cut short: %s", strerror(error));
    }
}

#endif
