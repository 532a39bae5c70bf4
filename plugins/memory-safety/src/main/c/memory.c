// The shadow and the arena. The shadow has a bit for each byte of the program's memory, set if that is poisoned: if the
// program may not touch it. It does not say why; report.c finds that out.
#include "support.h"

enum { PAGE = 65536, STACK_TOP_GUARD = 32 };

struct tables settings;
u8 *arena = SHADOW;
address covered, null_end, stack_low, stack_high, heap_start;
static u32 arena_size;

static void extend_to(u64 end) {
  u64 pages = (end + PAGE - 1) / PAGE, present = __builtin_wasm_memory_size(0);
  if (pages > present && (pages >= PAGE || __builtin_wasm_memory_grow(0, pages - present) == (unsigned long)-1)) {
    report_no_memory();
  }
}

u32 reserve(u64 size) {
  u32 offset = arena_size;
  size = (size + 7) & -8;
  extend_to((uintptr_t)arena + offset + size);
  arena_size += size;
  return offset;
}

u32 doubled(u32 offset, u32 size) {
  u32 larger = reserve(2 * (u64)size);
  for (u32 i = 0; i < size; i += 8) {
    *AT(u64, larger + i) = *AT(u64, offset + i);
  }
  return larger;
}

// Makes the shadow as large as the memory now needs. Checks read a little past its end, so it has a page to spare.
void EXPORT(cover)(void) {
  u64 size = memory_pages() * PAGE, room = arena - SHADOW;
  if (size / 8 + PAGE > room) {
    u64 distance = max(size / 8 + PAGE - room, room / 2 & -8);
    extend_to((uintptr_t)arena + distance + arena_size);
    for (u32 i = arena_size; i > 0; i -= 8) {
      *AT(u64, i - 8 + distance) = *AT(u64, i - 8);
      *AT(u64, i - 8) = 0;
    }
    arena += distance;
  }
  covered = size;
}

// The allocator has grown the memory. The program may touch only what it is then given.
void EXPORT(cover_heap)(u64 pages_before) {
  cover();
  if (pages_before < covered / PAGE) {
    set_poison(pages_before * PAGE, covered - pages_before * PAGE, true);
  }
}

void EXPORT(start)(address low_end, address heap) {
  struct tables *tables = AT(struct tables, 0);
  for (u32 i = 0; i < sizeof settings / 8; i++) {
    ((loose_u64 *)&settings)[i] = ((loose_u64 *)tables)[i];
  }
  arena_size = settings.size;
  null_end = low_end;
  heap_start = heap;
  cover();
  set_poison(0, null_end, true);
}

// Returns the first stack pointer, which leaves a guard between the stack and whatever follows it.
address EXPORT(place_stack)(address low, address high) {
  stack_low = low;
  stack_high = high;
  set_poison(high - STACK_TOP_GUARD, STACK_TOP_GUARD, true);
  return high - STACK_TOP_GUARD;
}

void EXPORT(place_global)(u32 index, address start, u32 guard) {
  struct global *global = AT(struct global, settings.globals) + index;
  global->start = start;
  set_poison(start + global->size, guard, true);
}
