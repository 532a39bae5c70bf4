#include "exceptions.h"

#define APART __attribute__((noinline)) static

static void (*volatile pointer)(jmp_buf, int) = longjmp;
static volatile int seed = 3;

APART int once(int value) {
  jmp_buf buffer;
  int early = seed * 7;
  switch (setjmp(buffer)) {
  case 0: pointer(buffer, value);
  case 1: return early;
  default: return -early;
  }
}

APART int two_labels(int value) {
  jmp_buf first, second;
  volatile int trace = 0;
  double early = seed / 2.0;
  if (setjmp(first)) trace = trace * 10 + 1;
  if (setjmp(second)) trace = trace * 10 + 2;
  if (trace < 1000) jump_unless_zero(trace & 1 ? second : first, value);
  return trace + early * 2;
}

APART int in_loops(int value) {
  jmp_buf buffer;
  volatile long long sum = 0;
  for (int i = 0; i < seed; i++) {
    int scale = seed + i;
    for (int j = 0; j < seed + 1; j++) {
      if (j != value && setjmp(buffer)) sum += scale * j;
      else if (j != value) jump_unless_zero(buffer, j & 1);
      sum = sum * 2 + 1;
    }
  }
  return sum;
}

// A jump passes the invocations that it is not meant for.
APART int recursive(jmp_buf outer, int depth, int target) {
  jmp_buf own;
  if (setjmp(own)) return depth;
  if (depth == 4) longjmp(outer, 1);
  return 10 + recursive(depth == target ? own : outer, depth + 1, target);
}

APART int through_invocations(int value) { return recursive(0, 0, value); }

APART int frames(int value) {
  jmp_buf buffer;
  char varying[value + 30];
  strcpy(varying, "varying");
  keep(varying);
  char *before = stack_position();
  volatile int rounds = 0;
  setjmp(buffer);
  scribble();
  if (rounds++ < 3) {
    char further[value + 100];
    keep(further);
    jump_unless_zero(buffer, 1);
  }
  // LLVM's own code keeps the arrays that a jump has left.
  return (before >= stack_position()) + strlen(varying);
}

APART int never_jumps(int value) {
  jmp_buf buffer;
  return setjmp(buffer) ? -1 : value;
}

void long_jumps(void) {
  int (*const cases[])(int) = {once, two_labels, in_loops, through_invocations, frames, never_jumps};
  for (int i = 0; i < sizeof cases / sizeof *cases; i++) {
    printf("%d %d %d\n", cases[i](0), cases[i](1), cases[i](2));
  }
}
