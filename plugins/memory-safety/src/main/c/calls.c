// The stack of calls, which the program's own code pushes and pops; the traces that are kept of it; and the parts of the
// program's stack that have no fixed layout.
#include "support.h"

// The depth wraps around here, as in CallStack.java. Traces are then short, but nothing else goes wrong.
enum { MAX_DEPTH = 1 << 17 };

// By depth. The zeros before the first let a trace be read in one piece.
u32 calls[TRACE_DEPTH + MAX_DEPTH];

// The lowest address of each frame that has guards.
address frames[MAX_DEPTH];

static u32 traces, count, capacity, buckets;

u32 call_depth(void) { return call_top() / 4; }
u32 function_at(u32 depth) { return calls[TRACE_DEPTH + depth]; }
address frame_at(u32 depth) { return frames[depth]; }
struct trace *trace_of(u32 number) { return AT(struct trace, traces) + number; }
u32 trace_count(void) { return count; }

void note_place(u32 entry) {
  if (function_of(function_at(call_depth())) == function_of(entry)) {
    calls[TRACE_DEPTH + call_depth()] = entry;
  }
}

// Two entries. The latest were just stored one by one, and a wider load of those would have to wait.
static inline u64 pair(const u32 *functions, u32 i) {
  const volatile u32 *entries = functions + 2 * i;
  return i < TRACE_DEPTH / 2 - 2 ? ((const loose_u64 *)functions)[i] : entries[0] | (u64)entries[1] << 32;
}

static inline u32 *bucket_of(const u32 *functions) {
  u64 hash = 0;
#pragma unroll
  for (u32 i = 0; i < TRACE_DEPTH / 2; i++) {
    hash += __builtin_rotateleft64(pair(functions, i), 7 * i);
  }
  return AT(u32, buckets) + ((hash * 0x9e3779b97f4a7c15) >> 32 & (capacity - 1));
}

static inline bool are_equal(const u32 *kept, const u32 *functions) {
  u64 difference = 0;
#pragma unroll
  for (u32 i = 0; i < TRACE_DEPTH / 2; i++) {
    difference |= ((const loose_u64 *)kept)[i] ^ pair(functions, i);
  }
  return difference == 0;
}

static void link_trace(u32 number) {
  u32 *bucket = bucket_of(trace_of(number)->functions);
  trace_of(number)->chain = *bucket;
  *bucket = number;
}

__attribute__((noinline)) static u32 add_trace(const u32 *functions) {
  if (count + 1 >= capacity) {
    traces = capacity == 0 ? reserve(256 * sizeof(struct trace)) : doubled(traces, capacity * sizeof(struct trace));
    capacity = max(2 * capacity, 256);
    buckets = reserve(capacity * sizeof(u32));
    for (u32 number = 1; number <= count; number++) {
      link_trace(number);
    }
  }
  count++;
  for (u32 i = 0; i < TRACE_DEPTH; i++) {
    trace_of(count)->functions[i] = functions[i];
  }
  link_trace(count);
  return count;
}

u32 current_trace(void) {
  const u32 *functions = calls + call_depth() + 1;
  for (u32 number = count == 0 ? 0 : *bucket_of(functions); number != 0; number = trace_of(number)->chain) {
    if (are_equal(trace_of(number)->functions, functions)) {
      return number;
    }
  }
  return add_trace(functions);
}

static bool is_on_stack(address place) { return place >= stack_low && place <= stack_high; }

// The stack pointer is about to be set, perhaps above some guards. A switch to another stack leaves them alone.
void EXPORT(move_stack)(address target) {
  address current = stack_pointer();
  if (current < target && is_on_stack(current) && is_on_stack(target)) {
    set_poison(current, target - current, false);
  }
}

// A variable-length array has been made at the bottom of the room that ends at the old stack pointer.
void EXPORT(guard_array)(address start, u64 size, address end) {
  if (is_on_stack(start) && is_on_stack(end) && start <= end && size <= end - start) {
    address lowest = min(start, max(stack_pointer(), stack_low));
    set_poison(lowest, end - lowest, false);
    set_poison(start + size, end - start - size, true);
  }
}

// The host calls in. It may have unwound calls that never returned, and reset the stack pointer above their frames.
void EXPORT(enter)(void) {
  cover();
  address current = stack_pointer();
  for (u32 depth = call_depth(); depth > 0; depth--) {
    u32 size = function_of(function_at(depth))->frame_size;
    if (size == 0 || !is_on_stack(frames[depth]) || !is_on_stack(current)) {
      continue;
    }
    if (frames[depth] >= current) {
      return;
    }
    set_poison(stack_low, min(frames[depth] + size, current) - stack_low, false);
    set_call_top(4 * (depth - 1));
  }
}
