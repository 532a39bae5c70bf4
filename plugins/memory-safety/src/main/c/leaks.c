// Finds the C library's live blocks to which nothing points. Every aligned word counts as a pointer, and all memory that is
// not a block, poisoned or below the stack pointer is a root; so a leak may be missed, but none is invented.
#include "blocks.h"

static u32 sorted, count, unscanned;

static struct block *nth(u32 position) { return block_of(AT(u32, sorted)[position]); }

static void swap(u32 one, u32 other) {
  u32 *numbers = AT(u32, sorted), number = numbers[one];
  numbers[one] = numbers[other];
  numbers[other] = number;
}

static void sift(u32 parent, u32 end) {
  for (u32 child; (child = 2 * parent + 1) < end; parent = child) {
    child += child + 1 < end && nth(child + 1)->start > nth(child)->start;
    if (nth(parent)->start >= nth(child)->start) {
      return;
    }
    swap(parent, child);
  }
}

static void sort_live_blocks(void) {
  sorted = reserve((u64)block_count * sizeof(u32));
  for (u32 number = 1; number <= block_count; number++) {
    struct block *block = block_of(number);
    if (block->allocation != 0 && block->release == 0 && block->family == LIBRARY) {
      AT(u32, sorted)[count++] = number;
    }
  }
  for (u32 parent = count / 2; parent > 0; parent--) {
    sift(parent - 1, count);
  }
  for (u32 end = count; end > 1; end--) {
    swap(0, end - 1);
    sift(0, end - 1);
  }
}

static void reach(u32 position) {
  nth(position)->is_reached = true;
  nth(position)->queue = unscanned;
  unscanned = position + 1;
}

// A pointer just past a block's end keeps it too.
static void follow(address pointer) {
  u32 low = 0;
  for (u32 high = pointer < nth(0)->start ? 0 : count; low < high;) {
    u32 middle = (low + high) / 2;
    if (nth(middle)->start <= pointer) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low > 0 && pointer - nth(low - 1)->start <= nth(low - 1)->size && !nth(low - 1)->is_reached) {
    reach(low - 1);
  }
}

static void scan(address start, address end) {
  u32 width = settings.address_size;
  for (address at = (start + width - 1) & -(u64)width; at + width <= end; at += width) {
    if (first_poisoned(at, 1) != at) {
      u64 word = peek(at & -8);
      follow(width == 8 ? word : (u32)(word >> at % 8 * 8));
    }
  }
}

static void scan_roots(address start, address end) {
  scan(start, min(end, stack_low));
  scan(max(start, stack_low == stack_high ? stack_low : min(max(stack_pointer(), stack_low), stack_high)), end);
}

// The engine keeps locals out of sight, and main and its callees may have the only pointers to their blocks in them.
static bool is_within_main(void) {
  for (u32 depth = call_depth(); depth > 0; depth--) {
    if (function_of(function_at(depth))->traits & IS_MAIN) {
      return true;
    }
  }
  return false;
}

static void mark(void) {
  for (u32 position = 0; position < count; position++) {
    u32 caller = trace_of(nth(position)->allocation)->functions[TRACE_DEPTH - 2];
    if (nth(position)->is_reached || function_of(caller)->traits & NEVER_RELEASES) {
      reach(position);
    }
  }
  address next = 0;
  for (u32 position = 0; position < count; position++) {
    scan_roots(next, nth(position)->start);
    next = nth(position)->start + nth(position)->size;
  }
  scan_roots(next, covered);
  while (unscanned != 0) {
    struct block *block = nth(unscanned - 1);
    unscanned = block->queue;
    scan(block->start, block->start + block->size);
  }
}

void find_leaks(void) {
  sort_live_blocks();
  if (count == 0) {
    return;
  }
  mark();
  u64 leaked = 0;
  for (u32 position = 0; position < count; position++) {
    if (!nth(position)->is_reached) {
      leaked++;
      trace_of(nth(position)->allocation)->leaked_blocks++;
      trace_of(nth(position)->allocation)->leaked_bytes += nth(position)->size;
    }
  }
  if (leaked > 0 && is_within_main()) {
    report_unsure_leaks(leaked);
    return;
  }
  for (u32 trace = 1; trace <= trace_count(); trace++) {
    if (trace_of(trace)->leaked_blocks > 0) {
      report_leaks(trace);
    }
  }
}
