/* Valid as C and as C++. */
#include <assert.h>
#include <string.h>

#include "values.h"

enum { FAIL = -1, FAULT = -2, ENDLESS = -3, PLAIN_STATUS = -4 };

static sinter_status swap(values_instance *instance, int64_t a, double b, double *first, int64_t *second) {
    *first = b;
    *second = a;
    /* A call into the module must not disturb the results. */
    return values_load(instance, 0, NULL);
}

static sinter_status visit(values_instance *instance, int32_t depth, int32_t *result) {
    ++*(int *)instance->imports.user;
    switch (depth) {
    case 0:
        *result = 100;
        return SINTER_OK;
    case FAIL:
        return sinter_fail("100% refused");
    case FAULT:
        return values_load(instance, -1, result);
    case ENDLESS:
        return values_descend(instance, ENDLESS, result);
    case PLAIN_STATUS:
        return SINTER_TRAP_UNREACHABLE;
    default:
        return values_descend(instance, depth - 1, result);
    }
}

static void check_values(values_instance *instance) {
    sinter_v128 vector = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}}, v128;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    void *reference;
    assert(values_add(instance, 2, -30, &i32) == SINTER_OK && i32 == 972);
    assert(*values_count(instance) == 6 && *values_half(instance) == 0.5);
    assert(!values_reverse(instance, -1, INT64_MIN, 1.5f, -2.25, vector, &i32, &reference, &v128, &f64, &f32, &i64, &i32));
    assert(reference == &i32 && !memcmp(&v128, &vector, 16) && f64 == -2.25 && f32 == 1.5f && i64 == INT64_MIN && i32 == -1);
    assert(!values_swap_through(instance, 7, 8.5, &f64, &i64) && f64 == 8.5 && i64 == 7);
    assert(!values_swap(instance, 9, 0.25, &f64, &i64) && f64 == 0.25 && i64 == 9);
    assert(!values_descend(instance, 10, &i32) && i32 == 111);
}

static void check_memory(values_instance *instance) {
    sinter_memory *memory = values_memory(instance);
    int32_t value;
    assert(memory == values_instance_memory(instance) && sinter_memory_size(memory) == 65536);
    assert(!strcmp((char *)sinter_memory_range(memory, 16, 8), "sixteen"));
    assert(sinter_memory_range(memory, 65536, 0) && !sinter_memory_range(memory, 65535, 2));
    assert(!sinter_memory_range(memory, UINT64_MAX, 2) && !sinter_memory_range(memory, 2, UINT64_MAX));
    assert(values_load(instance, 65536, &value) == SINTER_TRAP_MEMORY_BOUNDS);
    assert(sinter_memory_grow(memory, 1) == 1);
    sinter_memory_data(memory)[65536] = 42;
    assert(!values_load(instance, 65536, &value) && value == 42);
    assert(!values_grow(instance, 2, &value) && value == -1);
    assert(!values_grow(instance, 1, &value) && value == 2 && sinter_memory_size(memory) == 3 * 65536);
}

static void check_failures(values_instance *instance) {
    const sinter_trap *trap = sinter_last_trap();
    int32_t value = 77;
    assert(values_descend(instance, FAIL, &value) == SINTER_HOST_FAILED && value == 77);
    sinter_print_trap(stdout, trap);
    assert(values_descend(instance, FAULT, &value) == SINTER_TRAP_MEMORY_BOUNDS);
    sinter_print_trap(stdout, trap);
    assert(values_descend(instance, PLAIN_STATUS, &value) == SINTER_TRAP_UNREACHABLE);
    sinter_print_trap(stdout, trap);
    assert(values_descend(instance, ENDLESS, &value) == SINTER_TRAP_STACK_EXHAUSTED);
    assert(values_forever(instance, 1, &value) == SINTER_TRAP_STACK_EXHAUSTED && trap->omitted_frames > 100000);
    assert(!values_descend(instance, 1, &value) && value == 102);
}

int main(void) {
    static values_imports imports;
    values_instance *instance;
    int visits = 0;
    int64_t total = 40;
    imports.user = &visits;
    imports.import_env_swap = swap;
    imports.import_env_offset = 1000;
    imports.import_env_total = &total;
    assert(values_instantiate(&instance, &imports) == SINTER_NOT_INSTANTIATED && !instance);
    sinter_print_trap(stdout, sinter_last_trap());

    imports.import_env_visit = visit;
    assert(values_instantiate(&instance, &imports) == SINTER_OK);
    check_values(instance);
    assert(total == 41 && visits == 11);
    check_memory(instance);
    check_failures(instance);
    values_instance_free(instance);
}
