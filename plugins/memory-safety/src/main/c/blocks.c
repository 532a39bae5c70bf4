// The table of records, and a hash table of those whose blocks come straight from an allocator.
#include "blocks.h"

enum { FIRST_CAPACITY = 1024 };

u32 blocks, block_count, now;
static u32 capacity, spare;
static u32 buckets, bucket_count, hashed_count;

u32 add_records(u32 count) {
  while (block_count + count >= capacity) {
    blocks = capacity == 0 ? reserve(FIRST_CAPACITY * sizeof(struct block))
                           : doubled(blocks, capacity * sizeof(struct block));
    capacity = max(2 * capacity, FIRST_CAPACITY);
  }
  block_count += count;
  return block_count - count + 1;
}

// Neighbouring blocks have neighbouring buckets, which keeps the table in the cache.
static u32 *bucket_of(address start) { return AT(u32, buckets) + ((start / 32 + (start >> 12)) & (bucket_count - 1)); }

static void link_block(u32 number) {
  u32 *bucket = bucket_of(block_of(number)->start);
  block_of(number)->chain = *bucket;
  *bucket = number;
}

static void add_buckets(void) {
  u32 old = buckets, old_count = bucket_count;
  bucket_count = max(2 * old_count, FIRST_CAPACITY);
  buckets = reserve(bucket_count * sizeof(u32));
  for (u32 i = 0; i < old_count; i++) {
    for (u32 number = AT(u32, old)[i], next; number != 0; number = next) {
      next = block_of(number)->chain;
      link_block(number);
    }
  }
}

u32 add_hashed(address start) {
  if (hashed_count++ == bucket_count) {
    add_buckets();
  }
  u32 number = spare != 0 ? spare : add_records(1);
  spare = block_of(number)->chain;
  block_of(number)->start = start;
  link_block(number);
  return number;
}

u32 find_hashed(address start, enum family family) {
  u32 number = hashed_count == 0 ? 0 : *bucket_of(start);
  while (number != 0 && (block_of(number)->start != start || block_of(number)->family != family)) {
    number = block_of(number)->chain;
  }
  return number;
}

void forget_hashed(u32 number) {
  u32 *link = bucket_of(block_of(number)->start);
  while (*link != number) {
    link = &block_of(*link)->chain;
  }
  *link = block_of(number)->chain;
  *block_of(number) = (struct block){.chain = spare};
  spare = number;
  hashed_count--;
}
