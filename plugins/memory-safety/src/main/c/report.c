// Explains a poisoned address, decides whether to tell the user, and does.
#include "blocks.h"
#include "text.h"

enum {
  FAILURE = 1,
  MAX_PRINTED_CALLS = 32,
  // An address this much further from a block than its guard reaches has nothing to do with it.
  SLACK = 64,
  MAX_REMEMBERED = 1024,
  // Explaining an address looks at every block, so a place that has had the same verdict this often gets no more.
  MAX_REPEATS = 16
};

// A site says who makes an access and how. Support.java has the same bits; the highest tell an entry's sites apart.
static bool is_write(u64 site) { return site & 1; }
static u32 size_at(u64 site) { return site >> 1 & 31; }
static u32 function_in(u64 site) { return site >> 6; }

// The object that is nearest to an address.
struct object {
  enum { NOTHING, BLOCK, GLOBAL, FRAME, VARIABLE, ARRAY } sort;
  address start;
  u64 size;
  u32 which;  // A block, a global or a function.
};

static u64 errors;

static struct verdict {
  u64 site;
  u32 trace, kinds, repeats;
} verdicts[MAX_REMEMBERED];

static u64 distance(address place, const struct object *object) {
  address end = object->start + object->size;
  return place < object->start ? object->start - place + 1 : place < end ? 0 : place - end + 1;
}

// Of two that both hold the address, the smaller is a block that a user's allocator has cut from the other.
static void consider(struct object *nearest, address place, struct object candidate) {
  u64 old = distance(place, nearest), new = distance(place, &candidate);
  if (nearest->sort == NOTHING || new < old || (new == old && candidate.size < nearest->size)) {
    *nearest = candidate;
  }
}

static struct object find_on_stack(address place) {
  struct object nearest = {NOTHING};
  for (u32 depth = call_depth(); depth > 0 && nearest.sort == NOTHING; depth--) {
    u32 id = function_at(depth);
    const struct function *function = function_of(id);
    address frame = frame_at(depth);
    if (function->frame_size == 0) {
      continue;
    }
    if (place < frame && place >= stack_low && frame <= stack_high) {
      nearest = (struct object){ARRAY, place, 0, id};
    }
    for (u32 i = 0; place - frame < function->frame_size && i < function->variable_count; i++) {
      struct variable variable = AT(struct variable, function->variables)[i];
      bool is_slot = function->traits & HAS_SLOTS;
      consider(&nearest, place, (struct object){is_slot ? VARIABLE : FRAME, frame + variable.offset, variable.size, id});
    }
  }
  return nearest;
}

// A live object that holds a poisoned address has handed that part out, and is not the answer.
static struct object find(address place, bool is_poisoned) {
  struct object nearest = find_on_stack(place);
  if (nearest.sort != NOTHING || place < null_end || place >= covered) {
    return nearest;
  }
  for (u32 number = 1; number <= block_count; number++) {
    struct block *block = block_of(number);
    if (block->allocation != 0 && (!is_poisoned || block->release != 0 || place - block->start >= block->size)) {
      consider(&nearest, place, (struct object){BLOCK, block->start, block->size, number});
    }
  }
  for (u32 index = 0; index < settings.global_count; index++) {
    struct global global = AT(struct global, settings.globals)[index];
    if (!is_poisoned || place - global.start >= global.size) {
      consider(&nearest, place, (struct object){GLOBAL, global.start, global.size, index});
    }
  }
  bool is_far = distance(place, &nearest) > (is_poisoned ? guard_size(nearest.size) + SLACK : 0);
  return is_far && (!is_poisoned || place < heap_start) ? (struct object){NOTHING} : nearest;
}

static enum kind kind_of(address place, const struct object *object) {
  switch (object->sort) {
    case NOTHING:
      return place < null_end ? NULL_DEREFERENCE : WILD_ACCESS;
    case FRAME:
      return STACK_FRAME_OVERFLOW;
    case VARIABLE:
    case ARRAY:
      return STACK_VARIABLE_OVERFLOW;
    case GLOBAL:
    case BLOCK:
      break;
  }
  if (distance(place, object) > guard_size(object->size) + SLACK) {
    return WILD_ACCESS;
  }
  if (object->sort == GLOBAL) {
    return GLOBAL_OVERFLOW;
  }
  return place < object->start ? HEAP_UNDERFLOW : distance(place, object) == 0 ? USE_AFTER_FREE : HEAP_OVERFLOW;
}

static const char *name_of(u32 function) { return AT(char, function_of(function)->name); }

static void print_heading(enum kind kind) { print("memory-safety: %s: ", AT(char, AT(u32, settings.kind_names)[kind])); }

static void print_frame(u64 *printed, const char *name, struct frame frame) {
  print(frame.line == 0 ? "    #%d %s\n" : "    #%d %s (%s:%d)\n", (*printed)++, name, AT(char, frame.file),
        (u64)frame.line);
}

// The adaptors on the way to main are no news to anybody, unless the error is theirs.
static void print_call(u64 *printed, u32 function) {
  if (*printed != 0 && function_of(function)->traits & IS_ADAPTOR) {
    return;
  }
  const struct frame *frame = &(struct frame){0};
  if (place_in(function) != 0) {
    frame = AT(struct frame, AT(u32, function_of(function)->places)[place_in(function) - 1]);
  }
  for (; frame->name != 0; frame++) {
    print_frame(printed, AT(char, frame->name), *frame);
  }
  print_frame(printed, name_of(function), *frame);
}

// A function that calls no other is not on the stack of calls.
static void print_calls(u32 innermost) {
  u64 printed = 0;
  if (innermost != 0 && !(function_of(innermost)->traits & PUSHES)) {
    print_call(&printed, innermost);
  }
  u32 depth = call_depth();
  for (; depth > 0 && printed < MAX_PRINTED_CALLS; depth--) {
    print_call(&printed, function_at(depth));
  }
  if (depth > 0) {
    print("    and %d more\n", (u64)depth);
  }
}

static void print_trace(u32 trace) {
  const u32 *functions = trace_of(trace)->functions;
  u64 printed = 0;
  for (u32 i = 0; i < TRACE_DEPTH && functions[TRACE_DEPTH - 1 - i] != 0; i++) {
    print_call(&printed, functions[TRACE_DEPTH - 1 - i]);
  }
}

static void print_object(address place, const struct object *object) {
  if (object->sort == NOTHING) {
    print("  %a is in no known object\n", place);
    return;
  }
  if (object->sort == ARRAY) {
    print("  %a is beside a variable-length array of %s\n", place, name_of(object->which));
    return;
  }
  address start = object->start, end = start + object->size;
  const char *side = place < start ? "before" : place < end ? "inside" : "after";
  print("  %a is %b %s ", place, place < start ? start - place : place - (place < end ? start : end), side);
  if (object->sort == GLOBAL) {
    const char *name = AT(char, AT(struct global, settings.globals)[object->which].name);
    print("the global %s, of %b at %a\n", name, object->size, start);
  } else if (object->sort != BLOCK && object->size == 0) {
    print("the frame of %s\n", name_of(object->which));
  } else if (object->sort != BLOCK) {
    const char *what = object->sort == FRAME ? "the frame" : "a variable";
    print("%s of %s, of %b at %a\n", what, name_of(object->which), object->size, start);
  } else {
    print("a block of %b at %a, allocated in\n", object->size, start);
    print_trace(block_of(object->which)->allocation);
    if (block_of(object->which)->release != 0) {
      print("  and released in\n");
      print_trace(block_of(object->which)->release);
    }
  }
}

static bool is_suppressed(enum kind kind, u32 innermost) {
  u32 kinds = function_of(innermost)->suppressed;
  for (u32 depth = call_depth(); depth > 0; depth--) {
    kinds |= function_of(function_at(depth))->suppressed;
  }
  return kinds >> kind & 1;
}

// A place whose entry is taken by another is merely reported again.
static struct verdict *verdict_for(u64 site) {
  u32 trace = current_trace();
  struct verdict *verdict = &verdicts[((site + trace) * 0x9e3779b97f4a7c15 >> 32) % MAX_REMEMBERED];
  if (verdict->site != site || verdict->trace != trace) {
    *verdict = (struct verdict){site, trace, 0, 0};
  }
  return verdict;
}

static bool is_news(struct verdict *verdict, enum kind kind) {
  bool is_known = verdict->kinds >> kind & 1;
  verdict->kinds |= 1 << kind;
  verdict->repeats = is_known ? verdict->repeats + 1 : 0;
  return !is_known && !is_suppressed(kind, function_in(verdict->site));
}

static void conclude(void) {
  errors++;
  if (!settings.continues) {
    leave(FAILURE);
  }
}

__attribute__((noinline)) static void report_access(address start, u64 size, u64 site) {
  cover();
  address place = start >= covered ? start : first_poisoned(start, min(size, covered - start));
  note_place(function_in(site));
  struct verdict *verdict = verdict_for(site);
  if (place - start >= size || verdict->repeats >= MAX_REPEATS) {
    return;
  }
  struct object object = find(place, true);
  enum kind kind = kind_of(place, &object);
  if (is_news(verdict, kind)) {
    print_heading(kind);
    print("%s of %b at %a\n", is_write(site) ? "write" : "read", size, start);
    print_calls(function_in(site));
    if (kind != NULL_DEREFERENCE) {
      print_object(place, &object);
    }
    conclude();
  }
}

void EXPORT(check_range)(address start, u64 size, u64 site) {
  if (size != 0 && (start >= covered || size > covered - start || first_poisoned(start, size) != start + size)) {
    report_access(start, size, site);
  }
}

// One of several accesses whose common check has failed.
void EXPORT(check_access)(address start, u64 site) { report_access(start, size_at(site), site); }

// The buffers of WASI's fd_read, fd_write and their like: pairs of an address and a length, each of some width.
void EXPORT(check_buffers)(address list, u64 count, u32 width, u64 site) {
  check_range(list, count * 2 * width, site & -2);
  for (address at = list; count > 0 && at < covered && 2 * width <= covered - at; count--, at += 2 * width) {
    check_range(width == 8 ? peek(at) : (u32)peek(at), width == 8 ? peek(at + 8) : peek(at) >> 32, site);
  }
}

void report_release(enum kind kind, address start) {
  if (is_news(verdict_for(0), kind)) {
    struct object object = find(start, false);
    print_heading(kind);
    print("release of %a\n", start);
    print_calls(0);
    if (object.sort == NOTHING || object.sort == ARRAY) {
      print("  %a is %s\n", start, start >= stack_low && start < stack_high ? "on the stack" : "in no known object");
    } else {
      print_object(start, &object);
    }
    conclude();
  }
}

// There is no going on after this.
void EXPORT(exhausted)(u32 function, u64 size) {
  print_heading(STACK_EXHAUSTION);
  print("no room for a frame of %b\n", size);
  print_calls(function);
  print("  to make the stack larger, link with -z stack-size=BYTES\n");
  leave(FAILURE);
}

void report_leaks(u32 trace) {
  for (u32 i = 0; i < TRACE_DEPTH; i++) {
    if (function_of(trace_of(trace)->functions[i])->suppressed >> LEAK & 1) {
      return;
    }
  }
  u64 blocks = trace_of(trace)->leaked_blocks;
  print_heading(LEAK);
  print("%b in %d block%s, allocated in\n", trace_of(trace)->leaked_bytes, blocks, blocks == 1 ? "" : "s");
  print_trace(trace);
  errors++;
}

void report_unsure_leaks(u64 count) {
  print("memory-safety: note: memory has no pointer to %d block%s, but the locals of main and its callees may;", count,
        count == 1 ? "" : "s");
  print(" return from main to have leaks reported\n");
}

void report_no_memory(void) {
  print("memory-safety: there is no memory left for the checker's own records\n");
  leave(FAILURE);
}

// The program ends. Returns the status that it is to end with.
u32 EXPORT(finish)(u32 status) {
  if (settings.finds_leaks) {
    settings.finds_leaks = false;
    cover();
    find_leaks();
  }
  return status == 0 && errors > 0 ? FAILURE : status;
}
