/* The main function of an executable: PROGRAM [--dir HOST[::GUEST]]... [--env NAME[=VALUE]]... [--] [ARGUMENT]... */
#include "program.h"

/* It defines built_in_folders, which ends with NULL. */
#include "folders.h"

/* A trap or an uncaught exception ends the process with the status that a shell gives for abort(). */
enum { BAD_INPUT = 1, TRAPPED = 134, SIGNAL_STACK_BYTES = 64 << 10 };

static const char *program_name;

__attribute__((noreturn, format(printf, 1, 2))) static void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: error: ", program_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(BAD_INPUT);
}

#include "environment.h"

static void *allocated(void *block) {
    if (!block) {
        refuse("out of memory");
    }
    return block;
}

/* If the next words are this option, takes them and returns its value. */
static const char *take_option(char ***words, const char *option) {
    const char *word = **words;
    size_t length = strlen(option);
    if (!word || strncmp(word, option, length) != 0 || (word[length] != '\0' && word[length] != '=')) {
        return NULL;
    }
    ++*words;
    if (word[length] == '=') {
        return word + length + 1;
    }
    if (!**words) {
        refuse("%s needs a value\n  hint: to give it to the program itself, put -- before it", option);
    }
    return *(*words)++;
}

/* The entry for the variable that `setting` names, or else the NULL at the end of the list. */
static const char **find_variable(const char **list, const char *setting) {
    size_t length = strcspn(setting, "=");
    while (*list && !(strncmp(*list, setting, length) == 0 && (*list)[length] == '=')) {
        list++;
    }
    return list;
}

/* A name alone takes the process's own value, if there is one. */
static void set_variable(const char **environment, const char **inherited, const char *setting) {
    if (strcspn(setting, "=") == 0) {
        refuse("invalid value for --env: '%s'\n  hint: give NAME=VALUE, or NAME to pass a variable on", setting);
    }
    const char *entry = strchr(setting, '=') ? setting : *find_variable(inherited, setting);
    if (entry) {
        *find_variable(environment, setting) = entry;
    }
}

static void add_folders(sinter_wasi *wasi, const char *const *folders) {
    for (; *folders; folders++) {
        const char *separator = strstr(*folders, "::");
        char *host = allocated(strndup(*folders, separator ? (size_t)(separator - *folders) : strlen(*folders)));
        int error = sinter_wasi_add_folder(wasi, host, separator ? separator + 2 : host);
        if (error) {
            refuse("cannot open the folder %s: %s", host, strerror(error));
        }
        free(host);
    }
}

static sinter_wasi *parse_command_line(int count, char **words, char **inherited) {
    const char **folders = allocated(calloc((size_t)count, sizeof *folders));
    const char **environment = allocated(calloc((size_t)count, sizeof *environment));
    char **rest = words + 1;
    for (const char *value, **next_folder = folders;;) {
        if ((value = take_option(&rest, "--dir"))) {
            *next_folder++ = value;
        } else if ((value = take_option(&rest, "--env"))) {
            set_variable(environment, (const char **)inherited, value);
        } else {
            break;
        }
    }
    if (*rest && strcmp(*rest, "--") == 0) {
        rest++;
    }
    *--rest = words[0];
    sinter_wasi *wasi = allocated(sinter_wasi_new((const char *const *)rest, environment));
    add_folders(wasi, built_in_folders);
    add_folders(wasi, folders);
    free(folders);
    free(environment);
    return wasi;
}

static void prepare_signals(void) {
    static char stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    /* WASI has no signals: writing to a closed pipe is an error that the program sees. */
    signal(SIGPIPE, SIG_IGN);
}

int main(int count, char **words, char **inherited) {
    program_name = words[0];
    prepare_signals();
    program_imports imports = {.wasi = parse_command_line(count, words, inherited)};
    start_watching();
    program_instance *instance;
    sinter_status status = program_instantiate(&instance, &imports);
    if (status == SINTER_OK) {
        status = program__start(instance);
    }
    const sinter_trap *trap = sinter_last_trap();
    if (status == SINTER_NOT_INSTANTIATED) {
        refuse("%s", trap->message);
    }
    bool has_trapped = status != SINTER_OK && status != SINTER_EXITED;
    if (has_trapped) {
        fprintf(stderr, "%s: %s", program_name, status == SINTER_THROWN ? "" : "trap: ");
        sinter_print_trap(stderr, trap);
    }
    stop_watching();
    return has_trapped ? TRAPPED : status == SINTER_EXITED ? (int)(trap->exit_code & 0xff) : EXIT_SUCCESS;
}
