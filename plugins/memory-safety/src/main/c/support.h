// The run-time half of the memory-safety plugin. It is a module with a memory of its own, which holds, in order: this
// code's stack and variables; the shadow; and the arena, which has all that grows. The arena moves up when the shadow
// needs room, so its parts are known by their offsets, and no pointer into it outlives a call of cover().
//
// An "address" is always one of the checked program's, whether that is wasm32 or wasm64.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef u64 address;
typedef u64 __attribute__((aligned(1), may_alias)) loose_u64;

#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_name(#name))) name

static inline u64 min(u64 a, u64 b) { return a < b ? a : b; }
static inline u64 max(u64 a, u64 b) { return a > b ? a : b; }

// What Support.java supplies.

u64 IMPORT(peek)(address);
void IMPORT(poke)(address, u64);
u64 IMPORT(memory_pages)(void);
address IMPORT(stack_pointer)(void);
u32 IMPORT(call_top)(void);  // Four times the depth of calls.
void IMPORT(set_call_top)(u32);
void IMPORT(write_text)(address, u32 length);  // Uses the 24 bytes before the text.
_Noreturn void IMPORT(leave)(u32 status);
// The C library's own malloc and free. If the program lacks either, the first always fails.
address IMPORT(allocate_block)(u64 size);
void IMPORT(release_block)(address);

// What Tables.java writes at the start of the arena. Each field that names a table or a text is an offset.

// The same as Kind.java.
enum kind {
  HEAP_OVERFLOW,
  HEAP_UNDERFLOW,
  USE_AFTER_FREE,
  DOUBLE_FREE,
  INVALID_FREE,
  GLOBAL_OVERFLOW,
  NULL_DEREFERENCE,
  STACK_EXHAUSTION,
  STACK_FRAME_OVERFLOW,
  STACK_VARIABLE_OVERFLOW,
  WILD_ACCESS,
  LEAK,
  KIND_COUNT
};

enum { PUSHES = 1, IS_MAIN = 2, HAS_SLOTS = 4, IS_ADAPTOR = 8, NEVER_RELEASES = 16 };

struct function {
  u32 name, traits;
  u32 suppressed;  // A bit for each kind.
  u32 frame_size;  // With its guards; 0 if it has none.
  u32 variables, variable_count;
  u32 places;  // A list of where the frames of each place start.
};

// A place's frames go from the innermost inlined function to the one that has the place, whose name here is 0.
struct frame {
  u32 name, file;
  u32 line;  // 0 if it is not known.
};

struct variable {
  u32 offset, size;
};

struct global {
  address start;
  u32 size, name;
};

struct tables {
  u64 quarantine_limit;
  u32 size, address_size;
  u32 continues, finds_leaks;
  u32 kind_names;
  u32 functions;
  u32 globals, global_count;
  u32 function_bits;
};

// memory.c

extern struct tables settings;
extern u8 *arena;
extern address covered;  // The size of the program's memory.
extern address null_end, stack_low, stack_high, heap_start;

#define AT(type, offset) ((type *)(arena + (offset)))

// Zeroed bytes, which are never given back.
u32 reserve(u64 size);
// A table with twice the room.
u32 doubled(u32 offset, u32 size);
void cover(void);

extern u8 __heap_end[];
#define SHADOW __heap_end

// A range is taken in whole words of the shadow, so that the processor can forward a store to the next load.
static inline u64 *word_of(address place) { return (u64 *)SHADOW + (u32)(place / 64); }
static inline u64 bits_from(address first) { return (u64)-1 << first % 64; }
static inline u64 bits_up_to(address last) { return (u64)-1 >> ~last % 64; }

static inline void set_poison(address start, u64 size, bool is_poisoned) {
  if (size == 0) {
    return;
  }
  u64 *word = word_of(start), *last = word_of(start + size - 1), mask = bits_from(start);
  if (word != last) {
    *word = is_poisoned ? *word | mask : *word & ~mask;
    for (word++; word != last; word++) {
      *word = is_poisoned ? (u64)-1 : 0;
    }
    mask = -1;
  }
  mask &= bits_up_to(start + size - 1);
  *word = is_poisoned ? *word | mask : *word & ~mask;
}

// The first poisoned address of a covered range, or its end.
static inline address first_poisoned(address start, u64 size) {
  address end = start + size, place = start & -64;
  u64 bits = *word_of(start) & bits_from(start);
  while (bits == 0 && place + 64 < end) {
    bits = *word_of(place += 64);
  }
  return bits == 0 ? end : min(place + __builtin_ctzll(bits), end);
}

// calls.c

enum { TRACE_DEPTH = 16 };

// The innermost calls, outermost first, after zeros if there are too few.
struct trace {
  u32 functions[TRACE_DEPTH];
  u32 chain;
  u32 leaked_blocks;
  u64 leaked_bytes;
};

// Functions are known by entries, as Places.java makes them: a function's number, and above that perhaps a place's.
static inline const struct function *function_of(u32 entry) {
  return AT(struct function, settings.functions) + (entry & ((1u << settings.function_bits) - 1));
}
static inline u32 place_in(u32 entry) { return entry >> settings.function_bits; }

u32 call_depth(void);
// Depths count from 1.
u32 function_at(u32 depth);
// Says where the innermost function is, if the entry is of that function.
void note_place(u32 entry);
address frame_at(u32 depth);
// Equal traces have one number, which is never 0.
u32 current_trace(void);
struct trace *trace_of(u32 number);
u32 trace_count(void);

// report.c

void report_release(enum kind, address);
void report_leaks(u32 trace);
void report_unsure_leaks(u64 count);
_Noreturn void report_no_memory(void);

// leaks.c

void find_leaks(void);
