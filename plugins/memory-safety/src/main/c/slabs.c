// Small blocks of a size that the program asks for often are cut from slabs, which are never given back.
//
// A quarantine that handed blocks back in the order of their release would scatter them for good, and then every access
// would miss the cache. Here a hand goes round the slabs of each size and takes places in the order of their addresses,
// which is also that of their records and their shadow.
#include "blocks.h"

enum {
  SLAB_SIZE = 1 << 15,
  // So that a program with a tiny heap does not lose it to slabs.
  REQUESTS_BEFORE_SLABS = 1024,
  // How many places the hand may pass for each that it takes, before the ring gets another slab.
  PATIENCE = 2
};

struct slab {
  address start;  // Of the first place; 0 if no slab starts in this stretch.
  u32 first, count;  // Its records.
  u32 reciprocal;  // Of a place's size, in 2^32nds.
  u32 vacant;
  u32 next;
};

static struct ring {
  u32 slab, next_record, end_record;
  u32 requests, slab_count;
  int64_t credit;
} rings[MAX_SLAB_ROOM / UNIT + 1];

// By the stretch of SLAB_SIZE bytes in which each starts.
static u32 slabs, capacity;

static struct slab *slab_in(u32 stretch) { return AT(struct slab, slabs) + stretch; }

static inline struct slab *slab_around(address place) {
  if (place / SLAB_SIZE >= capacity || place < SLAB_SIZE) {
    return 0;
  }
  struct slab *slab = slab_in(place / SLAB_SIZE);
  slab -= place - slab->start >= SLAB_SIZE;
  return place - slab->start < SLAB_SIZE ? slab : 0;
}

u32 find_in_slab(address start) {
  struct slab *slab = slab_around(start);
  u32 place = slab == 0 ? 0 : (start - slab->start) * slab->reciprocal >> 32;
  if (slab == 0 || place >= slab->count) {
    return 0;
  }
  struct block *block = block_of(slab->first + place);
  return block->start == start && block->allocation != 0 ? slab->first + place : 0;
}

void release_in_slab(address start) { slab_around(start)->vacant++; }

static void move_hand(struct ring *ring, u32 stretch) {
  ring->slab = stretch;
  ring->next_record = slab_in(stretch)->first;
  ring->end_record = ring->next_record + (slab_in(stretch)->vacant == 0 ? 0 : slab_in(stretch)->count);
}

// The first stretch has none, so that its number can mean none.
static bool add_slab(struct ring *ring, u32 room) {
  address memory = allocate_block(MIN_GUARD + SLAB_SIZE), start = memory + MIN_GUARD;
  if (start < SLAB_SIZE) {
    if (memory != 0) {
      release_block(memory);
    }
    return false;
  }
  u32 stretch = start / SLAB_SIZE, count = SLAB_SIZE / room;
  while (stretch + 1 >= capacity) {
    slabs = capacity == 0 ? reserve(sizeof(struct slab)) : doubled(slabs, capacity * sizeof(struct slab));
    capacity = max(2 * capacity, 1);
  }
  u32 first = add_records(count);
  for (u32 i = 0; i < count; i++) {
    block_of(first + i)->start = start + i * room;
  }
  set_poison(memory, MIN_GUARD + SLAB_SIZE, true);
  *slab_in(stretch) = (struct slab){start, first, count, UINT32_MAX / room + 1, count, stretch};
  if (ring->slab_count++ > 0) {
    slab_in(stretch)->next = slab_in(ring->slab)->next;
    slab_in(ring->slab)->next = stretch;
  }
  move_hand(ring, stretch);
  return true;
}

static inline u32 take_at_hand(struct ring *ring) {
  for (u32 number = ring->next_record; number < ring->end_record; number++) {
    struct block *block = block_of(number);
    if (block->release != 0 ? has_waited(block, settings.quarantine_limit) : block->allocation == 0) {
      ring->credit += PATIENCE - (int64_t)(number - ring->next_record);
      ring->next_record = number + 1;
      slab_in(ring->slab)->vacant--;
      return number;
    }
  }
  ring->credit -= 1 + ring->end_record - ring->next_record;
  ring->next_record = ring->end_record;
  return 0;
}

__attribute__((noinline)) static u32 take_further_on(struct ring *ring, u32 room) {
  for (u32 passed = 0; passed < ring->slab_count && ring->credit > 0; passed++) {
    move_hand(ring, slab_in(ring->slab)->next);
    u32 number = take_at_hand(ring);
    if (number != 0) {
      return number;
    }
  }
  ring->credit = ring->credit < 0 ? 0 : ring->credit;
  if (ring->requests++ < REQUESTS_BEFORE_SLABS) {
    return 0;
  }
  ring->requests = add_slab(ring, room) ? REQUESTS_BEFORE_SLABS : 0;
  return take_at_hand(ring);
}

u32 take_from_slab(u32 room) {
  struct ring *ring = &rings[room / UNIT];
  u32 number = take_at_hand(ring);
  return number != 0 ? number : take_further_on(ring, room);
}
