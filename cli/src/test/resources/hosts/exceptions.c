/* Exceptions cross between a module and its host, and are reclaimed. The argument says how many to make. */
#include "exceptions.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { REFUSE = 1, PASS_ON, FAIL, TRAP, CHURN };

static int32_t count;

static sinter_status visit(exceptions_instance *instance, int32_t what, int32_t *result) {
    sinter_slot value;
    value.i32 = 7;
    *result = 100;
    switch (what) {
    case REFUSE:
        return sinter_throw(instance->imports.import_env_refusal, &value);
    case PASS_ON:
        return exceptions_picky(instance, 8);
    case FAIL:
        return sinter_fail("not an exception");
    case TRAP:
        return exceptions_open(instance, NULL, NULL);
    case CHURN:
        return exceptions_churn(instance, count);
    default:
        return SINTER_OK;
    }
}

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void cross(exceptions_instance *instance) {
    const sinter_trap *trap = sinter_last_trap();
    assert(exceptions_picky(instance, 5) == SINTER_THROWN);
    assert(trap->tag == exceptions_error(instance) && trap->payload[0].i32 == 5 && trap->payload[1].f64 == 2.5);
    sinter_print_trap(stdout, trap);

    int32_t result;
    assert(exceptions_guard(instance, 0, &result) == SINTER_OK && result == 100);
    assert(exceptions_guard(instance, REFUSE, &result) == SINTER_OK && result == -7);
    assert(exceptions_guard(instance, PASS_ON, &result) == SINTER_OK && result == 8);
    assert(exceptions_guard(instance, FAIL, &result) == SINTER_HOST_FAILED && !trap->tag);
    assert(exceptions_guard(instance, TRAP, &result) == SINTER_TRAP_NULL_REFERENCE);
    assert(exceptions_hold(instance, PASS_ON, &result) == SINTER_THROWN);
    sinter_print_trap(stdout, trap);
}

static void reclaim(exceptions_instance *instance) {
    sinter_exnref held;
    int32_t result;
    assert(exceptions_make(instance, 9, &held) == SINTER_OK);
    sinter_exnref_hold(held);
    long before = peak_kilobytes();
    assert(exceptions_hold(instance, CHURN, &result) == SINTER_OK && result == 4321);
    assert(peak_kilobytes() - before < 4096);
    assert(exceptions_open(instance, held, &result) == SINTER_OK && result == 9);
    sinter_exnref_release(held);
}

int main(int argument_count, char **arguments) {
    assert(argument_count == 2);
    count = atoi(arguments[1]);
    static exceptions_imports imports;
    imports.import_env_visit = visit;
    exceptions_instance *instance, *other;
    assert(exceptions_instantiate(&instance, &imports) == SINTER_OK);
    cross(instance);
    reclaim(instance);

    imports.import_env_refusal = instance->imports.import_env_refusal;
    assert(exceptions_instantiate(&other, &imports) == SINTER_NOT_INSTANTIATED);
    puts(sinter_last_trap()->message);
    imports.linked_to = exceptions_instance_base(instance);
    assert(exceptions_instantiate(&other, &imports) == SINTER_OK);
    assert(exceptions_error(other) != exceptions_error(instance));
    exceptions_instance_free(other);
    imports.import_env_refusal = exceptions_error(instance);
    assert(exceptions_instantiate(&other, &imports) == SINTER_NOT_INSTANTIATED);
    puts(sinter_last_trap()->message);
    exceptions_instance_free(instance);
}
