// Four errors, one after the other.
#include <stdio.h>

KEPT void drop(void *block) __asm__("drop\033[2J");

KEPT short *make(void) { return (short *)BYTES(10); }
KEPT void drop(void *block) { free(block); }
KEPT int look(short *block) { return block[3]; }
KEPT void spill(char *block) { block[hidden(4)] = 1; }
KEPT void copy(char *block) { memcpy(block, "eleven long", hidden(12)); }

int main(void) {
  short *block = make();
  drop(block);
  sink = look(block);
  drop(block);
  for (int i = 0; i < hidden(50000); i++) spill(BYTES(4));
  copy(BYTES(11));
  puts("done");
}
