/* Address space. Pages cost nothing until they are touched. */
#include <sys/mman.h>

enum { SINTER_SYSTEM_PAGE_BYTES = 4096, SINTER_HUGE_PAGE_BYTES = 2 << 20 };

/* Returns NULL on failure, with the reason in errno. */
static inline char *sinter_map(size_t bytes, int protection) {
    void *start = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : (char *)start;
}

static inline bool sinter_make_usable(void *start, size_t bytes) {
    return mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0;
}

/* The start of a huge page, with usable bytes below it and inaccessible ones above. Both sizes are whole pages. */
static inline char *sinter_reserve(size_t below, size_t above) {
    char *start = sinter_map(below + above + SINTER_HUGE_PAGE_BYTES, PROT_NONE);
    if (!start) {
        return NULL;
    }
    size_t padding = SINTER_HUGE_PAGE_BYTES - ((uintptr_t)start + below) % SINTER_HUGE_PAGE_BYTES;
    char *address = start + padding + below;
    munmap(start, padding);
    munmap(address + above, SINTER_HUGE_PAGE_BYTES - padding);
    if (!sinter_make_usable(address - below, below)) {
        munmap(address - below, below + above);
        return NULL;
    }
    return address;
}
