/*
 * Switches sleds while other threads run them. The pages are copied and changed where they are not executable; the copy
 * is made executable, and no longer writable; and one system call moves it over the original.
 */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../runtime/mapping.h"
#include "tables.h"

/* MREMAP_MAYMOVE and MREMAP_FIXED, which the C library shows only with _GNU_SOURCE. */
enum { SINTER_MOVE_TO_FIXED = 3 };

static inline const sinter_sled *sinter_sleds(const sinter_probes *probes) {
    const sinter_instruments *tables = sinter_instruments_of(probes->image);
    return (const sinter_sled *)sinter_image_part(tables, tables->sleds);
}

static inline uintptr_t sinter_sled_address(const sinter_probes *probes, const sinter_sled *sled) {
    return (uintptr_t)sinter_code(sinter_partition_of(probes->image, sled->partition)) + (uintptr_t)sled->offset;
}

static inline bool sinter_is_on(const sinter_probes *probes, const sinter_sled *sled) {
    return *(const volatile uint8_t *)sinter_sled_address(probes, sled) == SINTER_SLED_JUMP;
}

/*
 * A sled of the function that has a call at this address, or NULL. A function with probes has one before all its calls,
 * and every detour comes after them.
 */
static inline const sinter_sled *sinter_sled_before(const sinter_probes *probes, uintptr_t address) {
    const sinter_partition *part = sinter_partition_at(probes->image, address);
    int32_t partition = 0, offset = (int32_t)(address - (uintptr_t)sinter_code(part));
    while (sinter_partition_of(probes->image, partition) != part) {
        partition++;
    }
    const sinter_sled *sled = sinter_sleds(probes);
    int32_t all = sinter_instruments_of(probes->image)->sled_count;
    for (int32_t count = all; count > 1; count -= count / 2) {
        const sinter_sled *middle = sled + count / 2;
        if (middle->partition < partition || (middle->partition == partition && middle->offset <= offset)) {
            sled = middle;
        }
    }
    return all > 0 && sled->partition == partition && sled->offset <= offset && offset < sled->detour ? sled : NULL;
}

/* The sleds are all in one partition. */
static inline int sinter_rewrite(const sinter_probes *probes, const sinter_sled *sled, const sinter_sled *end, bool is_on) {
    uintptr_t page_mask = ~(uintptr_t)(SINTER_SYSTEM_PAGE_BYTES - 1);
    uintptr_t start = sinter_sled_address(probes, sled) & page_mask;
    size_t bytes = ((sinter_sled_address(probes, end - 1) + SINTER_SLED_BYTES + ~page_mask) & page_mask) - start;
    char *copy = sinter_map(bytes, PROT_READ | PROT_WRITE);
    if (!copy) {
        return errno;
    }
    memcpy(copy, (const void *)start, bytes);
    for (; sled < end; sled++) {
        uint64_t jump = SINTER_SLED_JUMP | (uint64_t)(uint32_t)(sled->detour - sled->offset - SINTER_SLED_BYTES) << 8;
        uint64_t instruction = is_on ? jump : (uint64_t)SINTER_SLED_OFF;
        memcpy(copy + (sinter_sled_address(probes, sled) - start), &instruction, SINTER_SLED_BYTES);
    }
    if (mprotect(copy, bytes, PROT_READ | PROT_EXEC) != 0 ||
        syscall(SYS_mremap, copy, bytes, bytes, SINTER_MOVE_TO_FIXED, start) == -1) {
        int error = errno;
        munmap(copy, bytes);
        return error;
    }
    return 0;
}

static inline int sinter_switch_sleds(const sinter_probes *probes, int32_t first, int32_t count, bool is_on) {
    int error = 0;
    pthread_mutex_lock(&sinter_probes_lock);
    for (const sinter_sled *sled = sinter_sleds(probes) + first, *end = sled + count, *next; sled < end && !error;
         sled = next) {
        for (next = sled; next < end && next->partition == sled->partition; next++) {
        }
        error = sinter_rewrite(probes, sled, next, is_on);
    }
    pthread_mutex_unlock(&sinter_probes_lock);
    return error;
}

static inline int sinter_probes_switch(sinter_probes *probes, const char *function, bool is_on) {
    if (!function) {
        return sinter_switch_sleds(probes, 0, sinter_instruments_of(probes->image)->sled_count, is_on);
    }
    int error = ENOENT;
    for (size_t index = 0; index < sinter_probes_count(probes) && (error == 0 || error == ENOENT); index++) {
        const sinter_probed *probed = sinter_probed_at(probes, index);
        if (strcmp(sinter_probes_name(probes, index), function) == 0) {
            error = sinter_switch_sleds(probes, probed->first_sled, probed->sled_count, is_on);
        }
    }
    return error;
}

static inline bool sinter_probes_are_on(const sinter_probes *probes, const char *function) {
    for (size_t index = 0; index < sinter_probes_count(probes); index++) {
        const sinter_probed *probed = sinter_probed_at(probes, index);
        if (probed->sled_count > 0 && strcmp(sinter_probes_name(probes, index), function) == 0) {
            return sinter_is_on(probes, sinter_sleds(probes) + probed->first_sled);
        }
    }
    return false;
}
