// What Wrapper.java calls around each function of an allocator.
//
// A block is asked for with a guard after it, and its address is the allocator's own, so alignment needs no care. The C
// library's blocks wait in a quarantine before they are used again; a user's allocator may be gone by then, so its do not.
#include "blocks.h"

enum {
  // A realloc to this size or more gets room to grow into, or a run of them would take quadratic time.
  MIN_GROWING = 4096,
  MAX_GROWTH = 1 << 28
};

// The quarantine, but for the blocks in slabs.
static u32 oldest, newest;

static u64 largest_size(void) { return settings.address_size == 4 ? UINT32_MAX : UINT64_MAX; }
static u64 room_of(u32 number) { return block_of(number)->size + block_of(number)->guard; }

static inline u32 find(address start, enum family family) {
  u32 number = family == LIBRARY ? find_in_slab(start) : 0;
  return number != 0 ? number : find_hashed(start, family);
}

// The bytes in an array, or a size that no allocator grants.
u64 EXPORT(product)(u64 elements, u64 size) {
  return elements != 0 && size > largest_size() / elements ? largest_size() : elements * size;
}

static inline u64 with_guard(u64 size) { return (size + guard_size(size) + UNIT - 1) & -UNIT; }

// What to ask the allocator for. To some users' allocators, a size of 0 means something else.
u64 EXPORT(padded)(u64 size, enum family family) {
  return size == 0 && family == USER ? 0 : size + min(with_guard(size) - size, largest_size() - size);
}

// The same, for the block that replaces one in a realloc.
u64 EXPORT(padded_to_grow)(address old, u64 size) {
  u64 room = padded(size, LIBRARY);
  bool grows = old != 0 && size >= MIN_GROWING && size > block_of(find(old, LIBRARY))->size;
  return room + (grows ? min(min(size / 4, MAX_GROWTH), largest_size() - room) : 0);
}

// A block in a stack frame would leave its poison behind.
static bool is_tracked(address start) { return start != 0 && (start < stack_low || start >= stack_high); }

// The first bytes may be clear already.
static inline void hand_out(u32 number, u64 clear, u64 size, u64 room) {
  u32 trace = current_trace();
  struct block *block = block_of(number);
  block->size = size;
  block->guard = room - size;
  block->allocation = trace;
  block->release = 0;
  block->is_reached = false;
  set_poison(block->start + clear, size - clear, false);
  if (room > size) {
    // A string that lacks its end must not find one here, where a read of a whole word is allowed.
    poke(block->start + size, 0xbebebebebebebebe);
  }
}

// A block from a slab, or 0.
address EXPORT(reuse)(u64 size) {
  u32 number = size < MAX_SLAB_ROOM && with_guard(size) <= MAX_SLAB_ROOM ? take_from_slab(with_guard(size)) : 0;
  if (number == 0) {
    return 0;
  }
  hand_out(number, 0, size, with_guard(size));
  return block_of(number)->start;
}

void EXPORT(allocated)(address start, u64 size, u64 room, enum family family) {
  if (!is_tracked(start) || start > covered || room > covered - start) {
    return;
  }
  u32 number = family == USER ? find(start, family) : 0;
  number = number != 0 ? number : add_hashed(start);
  block_of(number)->family = family;
  if (family == LIBRARY && start >= heap_start) {
    // These bytes are the allocator's own, or the guard of the block before.
    address guard = max(start - MIN_GUARD, heap_start);
    set_poison(guard, start - guard, true);
  }
  set_poison(start + size, room - size, true);
  hand_out(number, 0, size, room);
}

// Whether a record is that of a live block, after a report if not.
static inline bool is_live(u32 number, address start) {
  if (number == 0 || block_of(number)->release != 0) {
    report_release(number == 0 ? INVALID_FREE : DOUBLE_FREE, start);
    return false;
  }
  return true;
}

static inline void mark_released(u32 number) {
  u32 trace = current_trace();
  block_of(number)->release = trace;
  set_poison(block_of(number)->start, block_of(number)->size, true);
}

// Gives the allocator the blocks since whose release so many bytes have been released.
static void give_back(u64 bytes) {
  while (oldest != 0 && has_waited(block_of(oldest), bytes)) {
    u32 number = oldest;
    address start = block_of(number)->start;
    oldest = block_of(number)->queue;
    forget_hashed(number);
    release_block(start);
  }
}

static inline void quarantine(u32 number, bool is_in_slab) {
  mark_released(number);
  block_of(number)->release_time = now += room_of(number) / UNIT;
  if (is_in_slab) {
    release_in_slab(block_of(number)->start);
    return;
  }
  *(oldest == 0 ? &oldest : &block_of(newest)->queue) = number;
  newest = number;
  give_back(settings.quarantine_limit);
}

// An allocation has failed. Returns whether it is worth trying again.
bool EXPORT(drain)(void) {
  bool was_any = oldest != 0;
  give_back(0);
  return was_any;
}

// The C library's free.
void EXPORT(release)(address start) {
  u32 in_slab = find_in_slab(start), number = in_slab != 0 ? in_slab : find_hashed(start, LIBRARY);
  if (start != 0 && is_live(number, start)) {
    quarantine(number, in_slab != 0);
  }
}

// Returns whether a block may be resized or released, after a report if not.
bool EXPORT(may_release)(address start, enum family family) {
  return start == 0 || (family == USER && !is_tracked(start)) || is_live(find(start, family), start);
}

// An allocator has resized a block by itself. With a size of 0, a user's may have released it.
void EXPORT(resized)(address old, address start, u64 size, enum family family) {
  u32 number = find(old, family);
  if (number != 0 && (start != 0 || (size == 0 && family == USER))) {
    mark_released(number);
    if (family == LIBRARY) {
      forget_hashed(number);
    }
  }
  allocated(start, size, padded(size, family), family);
}

static void move(address old, address start, u64 size) {
  if (old != 0 && start != 0) {
    u64 common = min(block_of(find(old, LIBRARY))->size, size), copied = 0;
    for (; common - copied >= 8; copied += 8) {
      poke(start + copied, peek(old + copied));
    }
    u64 rest = ((u64)1 << (common - copied) * 8) - 1;
    poke(start + copied, (peek(old + copied) & rest) | (peek(start + copied) & ~rest));
    release(old);
  }
}

// A realloc that needs no help from the allocator, or 0.
address EXPORT(resize)(address old, u64 size) {
  u32 number = find(old, LIBRARY);
  if (number != 0 && size >= block_of(number)->size && padded(size, LIBRARY) < room_of(number)) {
    hand_out(number, block_of(number)->size, size, room_of(number));
    return old;
  }
  address start = reuse(size);
  move(old, start, size);
  return start;
}

// The C library has made a new block in place of a realloc, so that the old one can wait in the quarantine.
void EXPORT(replaced)(address old, address start, u64 size, u64 room) {
  allocated(start, size, room, LIBRARY);
  move(old, start, size);
}

u64 EXPORT(usable_size)(address start) {
  u32 number = find(start, LIBRARY);
  return number == 0 ? 0 : block_of(number)->size;
}

// The host has been given a number. If that is a block, the host may be all that knows of it.
void EXPORT(handed_out)(address start) {
  u32 number = find(start, LIBRARY);
  if (number != 0) {
    block_of(number)->is_reached = true;
  }
}
