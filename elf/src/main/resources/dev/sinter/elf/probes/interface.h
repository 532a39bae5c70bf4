/* What modules with probes or machine passes offer a host. Any thread may call these, while others run the code. */

/* The sleds and counters of a module's code, which all its instances share. */
typedef struct sinter_probes sinter_probes;

typedef enum sinter_event_kind {
    SINTER_EVENT_ENTRY,
    SINTER_EVENT_EXIT,
    /* The function leaves by a tail call, and has no exit of its own. */
    SINTER_EVENT_TAIL_CALL,
    SINTER_EVENT_CUSTOM,
    /* An exception ends the call, which has no exit of its own. */
    SINTER_EVENT_UNWIND = 7
} sinter_event_kind;

/*
 * Hears of an event on the thread that raises it. The text is the function's name, which ends with NUL and stays; or the
 * bytes of a custom event, in the module's memory. It must not call the instance, or one that is linked to it.
 */
typedef void sinter_handler(sinter_event_kind kind, const char *text, size_t length);

/* The functions and imports that have probes. An import is named MODULE.NAME. */
static inline size_t sinter_probes_count(const sinter_probes *probes);
static inline const char *sinter_probes_name(const sinter_probes *probes, size_t index);

/*
 * Switches the probes of the functions of one name, or with NULL of all. They start off. Returns 0, ENOENT if there are
 * none of that name, or the error with which the system refused.
 */
static inline int sinter_probes_switch(sinter_probes *probes, const char *function, bool is_on);

static inline bool sinter_probes_are_on(const sinter_probes *probes, const char *function);

/* Sets who hears of events besides a trace; NULL for nobody. */
static inline void sinter_probes_set_handler(sinter_probes *probes, sinter_handler *handler);

/* The counters that a machine pass has given this name, or NULL. `length` may be NULL. */
static inline uint64_t *sinter_counters(sinter_probes *probes, const char *name, size_t *length);

/* Prints a line for each counter: its value, a tab and its name. */
static inline void sinter_print_counters(FILE *out, sinter_probes *probes);

/*
 * Records the events of all probes in the process that are on. If `kept` is not 0, each thread keeps that many of its
 * last events, and they are written only at a trap. Returns 0, EBUSY if a trace is under way, EINVAL if `kept` is out
 * of range, or the error with which the file could not be made.
 */
static inline int sinter_trace_start(const char *path, size_t kept);

/* Completes the file. Returns 0, or the first error that there was; the trace then ends there. */
static inline int sinter_trace_stop(void);
