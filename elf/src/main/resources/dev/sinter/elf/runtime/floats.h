/*
 * Compiled code rounds to nearest, keeps subnormals and takes no floating-point exceptions. A host may have chosen
 * otherwise, if only by linking with -ffast-math, so MXCSR changes wherever control passes between the two.
 */
#include "records.h"

enum { SINTER_STANDARD_FLOAT_MODE = 0x1f80, SINTER_FLOAT_EXCEPTION_FLAGS = 0x3f };

/* Loading MXCSR is slow, and most hosts never change it. */
static inline void sinter_load_float_mode(const sinter_thread *thread, unsigned mode) {
    if ((thread->host_float_mode & ~(unsigned)SINTER_FLOAT_EXCEPTION_FLAGS) != SINTER_STANDARD_FLOAT_MODE) {
        __builtin_ia32_ldmxcsr(mode);
    }
}

static inline void sinter_use_standard_floats(sinter_thread *thread) {
    thread->host_float_mode = __builtin_ia32_stmxcsr();
    sinter_load_float_mode(thread, SINTER_STANDARD_FLOAT_MODE);
}

static inline void sinter_use_host_floats(const sinter_thread *thread) {
    sinter_load_float_mode(thread, thread->host_float_mode);
}
