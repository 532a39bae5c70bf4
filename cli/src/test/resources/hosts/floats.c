/* The host flushes subnormals, rounds up and takes exceptions. The module must do none of that. */
#include "floats.h"

#include <xmmintrin.h>

enum {
    STANDARD = _MM_MASK_MASK,
    FAST = STANDARD | _MM_FLUSH_ZERO_ON,
    ODD = (STANDARD & ~_MM_MASK_DIV_ZERO) | _MM_ROUND_UP,
};

static unsigned mode(void) {
    return _mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK;
}

static sinter_status visit(floats_instance *instance) {
    assert(mode() == FAST);
    _mm_setcsr(ODD);
    double operands[] = {1, 3};
    memcpy(sinter_memory_data(floats_memory(instance)), operands, sizeof operands);
    return floats_divide(instance, 1, 0, NULL);
}

int main(void) {
    floats_instance *instance;
    union {
        double value;
        uint64_t bits;
    } result;
    assert(!floats_instantiate(&instance, &(floats_imports){.import_env_visit = visit}));

    _mm_setcsr(FAST);
    assert(!floats_divide(instance, 0x1p-1022, 2, &result.value) && result.bits == UINT64_C(1) << 51);
    assert(mode() == FAST);
    assert(floats_fault(instance, NULL) == SINTER_TRAP_MEMORY_BOUNDS && mode() == FAST);
    assert(!floats_divide_after_visit(instance, &result.value) && result.bits == 0x3fd5555555555555);
    assert(mode() == ODD);
    floats_instance_free(instance);
}
