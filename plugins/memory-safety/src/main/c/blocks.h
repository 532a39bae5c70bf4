// The records of heap blocks, and the two ways to find one.
#pragma once

#include "support.h"

enum { MIN_GUARD = 16, MAX_GUARD = 1024, UNIT = 16 };

enum family { LIBRARY, USER };

struct block {
  address start;  // 0 for a spare record.
  u64 size;
  u32 allocation, release;  // Traces. A place in a slab that was never used has neither, and a live block no release.
  u32 release_time;
  u32 guard : 30, family : 1, is_reached : 1;
  u32 chain, queue;
};

// blocks.c

// Records count from 1.
extern u32 blocks, block_count;

static inline struct block *block_of(u32 number) { return AT(struct block, blocks) + number; }
static inline u64 guard_size(u64 size) { return min(MIN_GUARD + size / 8, MAX_GUARD); }

// Consecutive records, which the hash table does not have. Returns the first.
u32 add_records(u32 count);
u32 add_hashed(address start);
u32 find_hashed(address start, enum family);
void forget_hashed(u32 number);

// Time is the units of the C library's blocks that have been released.
extern u32 now;

static inline bool has_waited(const struct block *block, u64 bytes) {
  return (u64)(now - block->release_time) * UNIT >= bytes;
}

// slabs.c

enum { MAX_SLAB_ROOM = 2048 };

// A place of this many bytes that is new or has waited long enough; or 0.
u32 take_from_slab(u32 room);
// The place that starts at an address; or 0.
u32 find_in_slab(address start);
void release_in_slab(address start);
