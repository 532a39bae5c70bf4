#include "exceptions.h"

static void *volatile kept;
void keep(void *pointer) { kept = pointer; }

__attribute__((noinline)) void scribble() {
  char bytes[512];
  memset(bytes, 0x55, sizeof bytes);
  keep(bytes);
}

__attribute__((noinline)) char *stack_position() {
  char here[16];
  keep(here);
  return (char *)kept;
}

int raise_kind(int kind) {
  char frame[96];
  keep(frame);
  Loud inner{kind};
  switch (kind) {
  case 1: throw 10;
  case 2: throw 2.5;
  case 3: throw Base{30};
  case 4: throw Derived();
  case 5: throw Other{50};
  }
  return kind + 100;
}

void jump_unless_zero(jmp_buf buffer, int value) {
  char frame[96];
  keep(frame);
  if (value) longjmp(buffer, value);
}
