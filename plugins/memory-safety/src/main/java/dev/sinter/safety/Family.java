package dev.sinter.safety;

/** Functions that work on memory that the program may not touch, or that check it all at once. Their code is not checked. */
enum Family {
    /** The C library's allocator. The first two have the same numbers in support.h. */
    LIBRARY,
    /** All the allocators that the user names. */
    USER,
    /** {@code memcpy}, {@code memmove} and {@code memset}. */
    BULK
}
