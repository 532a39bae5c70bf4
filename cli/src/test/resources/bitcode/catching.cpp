#include "exceptions.h"
#include <stdarg.h>

#define APART __attribute__((noinline)) static

static int (*volatile indirect)(int) = raise_kind;

APART int several_types(int kind) {
  try { return raise_kind(kind); }
  catch (int number) { return number; }
  catch (Derived &derived) { return -derived.code; }
  catch (Base base) { return base.code; }
  catch (...) { return -1; }
}

APART int nested(int kind) {
  int progress = 0;
  try {
    Loud outer{7};
    try {
      try {
        progress += indirect(0);
        progress += raise_kind(kind);
        progress *= 2;
        raise_kind(kind + 1);
      } catch (int number) { progress += number; raise_kind(4); }
    } catch (Base &base) {
      Loud inner{8};
      progress += base.code;
      if (kind == 3) throw;
    }
  } catch (double) { progress += 1000; }
  catch (Base &) { progress += 2000; }
  return progress;
}

// The cleanup and the outer handler both need a value that differs between the calls that throw.
APART int values_pass_a_handler(int kind) {
  Loud last{0};
  int step = 1;
  try {
    try {
      raise_kind(kind & 1);
      last.number = step = kind * 3;
      raise_kind(kind);
      last.number = step = 77;
      raise_kind(5);
    } catch (int) { return step; }
  } catch (double) { return -step; }
  return 0;
}

APART int rethrows(int kind) {
  try { return raise_kind(kind); } catch (...) {
    try { throw; } catch (Other &other) { return other.code; } catch (int) {
      try { raise_kind(2); } catch (double) {}
      throw;
    }
  }
}

APART int loops(int kind) {
  long long sum = 0;
  for (int i = 0; i < 6; i++) {
    for (int attempt = i;; attempt++) {
      Loud each{20 + i};
      try { sum = sum * 3 + indirect(attempt); break; }
      catch (Base &base) { sum += base.code; if (i == kind) continue; }
      catch (int) { if (kind == 2) goto done; }
      catch (...) { sum ^= 5; }
      sum++;
    }
  }
done:
  return sum;
}

struct Careful {
  ~Careful() { try { raise_kind(1); } catch (int number) { printf("careful %d ", number); } }
};

APART int catches_while_unwinding(int kind) {
  Careful first;
  Loud row[3] = {{raise_kind(0)}, {raise_kind(kind)}, {3}};
  return row[1].number;
}

struct Wide { int parts[9]; };
APART Wide by_value(Wide wide) { wide.parts[8] += raise_kind(wide.parts[0]); return wide; }
APART __int128 in_memory(int kind) { return (__int128)raise_kind(kind) << 70; }

APART double variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int kind = va_arg(list, int);
  va_end(list);
  return raise_kind(kind) / 2.0;
}

APART int conventions(int kind) {
  int sum = 0;
  try { sum += by_value({{kind}}).parts[8]; } catch (int) { sum += 1; } catch (...) {}
  try { sum += in_memory(kind) >> 69; } catch (double) { sum += 2; } catch (...) {}
  try { sum += variadic(1, kind); } catch (Base &) { sum += 3; }
  return sum;
}

APART int frames(int kind) {
  char own[40] = "frame";
  keep(own);
  char *before = stack_position();
  try { raise_kind(kind); } catch (...) { scribble(); }
  return before - stack_position() + strlen(own);
}

APART int grown_frames(int kind) {
  int sum = 0;
  for (int i = 1; i < 4; i++) {
    char varying[kind + 20 * i];
    strcpy(varying, "varying");
    keep(varying);
    char *before = stack_position();
    try {
      char further[kind + 64];
      keep(further);
      raise_kind(kind);
    } catch (...) {
      scribble();
      sum += before - stack_position();
    }
    sum += strlen(varying);
  }
  return sum;
}

APART int jumps_and_exceptions(int kind) {
  jmp_buf buffer;
  volatile int total = 0;
  for (volatile int round = 0; round < 3; round = round + 1) {
    try {
      indirect(round == 2 ? kind : 0);
      if (int value = setjmp(buffer)) {
        total = total + value;
        raise_kind(kind);
      } else {
        try { jump_unless_zero(buffer, round); } catch (...) { total = -1000; }
      }
    } catch (int number) { total = total + 100 * number; }
  }
  return total;
}

APART int promises(int kind) noexcept { return raise_kind(kind); }

int main() {
  int (*const cases[])(int) = {several_types, nested, values_pass_a_handler, rethrows, loops, catches_while_unwinding,
                               conventions, frames, grown_frames, jumps_and_exceptions};
  char *before = stack_position();
  for (auto each : cases) {
    for (int kind = 0; kind <= 5; kind++) {
      try { printf("= %d\n", each(kind)); } catch (...) { puts("escaped"); }
    }
  }
  long_jumps();
  printf("%d %d\n", (int)(before - stack_position()), promises(0));
  try { promises(1); } catch (...) { puts("not reached"); }
}
