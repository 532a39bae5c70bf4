#include "guest.h"

static char **arguments;

#include "descriptors.c"
#include "directories.c"
#include "events.c"
#include "files.c"
#include "folders.c"
#include "pointers.c"
#include "process.c"
#include "random.c"

static struct {
    const char *name;
    void (*run)(void);
} cases[64];

static int case_count;

static void add_case(const char *name, void (*run)(void)) {
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

int main(int count, char **words) {
    arguments = words;
    for (int i = 0; i < case_count && count > 1; i++) {
        if (!strcmp(cases[i].name, words[1])) cases[i].run();
    }
    return failures || !checks;
}
