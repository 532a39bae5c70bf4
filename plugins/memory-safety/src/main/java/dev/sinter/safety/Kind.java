package dev.sinter.safety;

import java.util.Locale;

/** The kinds of error, in the order of support.h. */
enum Kind {
    HEAP_OVERFLOW,
    HEAP_UNDERFLOW,
    USE_AFTER_FREE,
    DOUBLE_FREE,
    INVALID_FREE,
    GLOBAL_OVERFLOW,
    NULL_DEREFERENCE,
    STACK_EXHAUSTION,
    STACK_FRAME_OVERFLOW,
    STACK_VARIABLE_OVERFLOW,
    WILD_ACCESS,
    LEAK;

    /** As reports and suppressions spell it. */
    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
