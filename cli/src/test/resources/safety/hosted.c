// A program whose host grows its memory, keeps its pointers, calls it back and throws through it.
#include <stdio.h>

#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) name
#define EXPORT(name) __attribute__((export_name(#name))) name

char *IMPORT(grow)(int pages);
void IMPORT(grow_and_call)(void (*callback)(char *));
void IMPORT(keep)(void *block);
void IMPORT(try_calls)(void);
void IMPORT(fail)(void);

extern const int __start_walked[], __stop_walked[];
__attribute__((section("walked"), used)) static const int one = 1, two = 2;

KEPT static void fill(volatile char *bytes, int count) { while (count--) bytes[count] = 1; }

static void callback(char *bytes) { fill(bytes, 100); }

void EXPORT(descend)(int depth) {
  char local[24];
  fill(local, sizeof local);
  depth ? descend(depth - 1) : fail();
  fill(local, sizeof local);
}

void EXPORT(use_stack)(void) {
  char local[3000];
  fill(local, sizeof local);
}

int main(void) {
  fill(grow(3000) + 2999 * 65536, 65536);
  grow_and_call(callback);
  keep(malloc(10));
  try_calls();
  int sum = 0;
  for (const volatile int *at = __start_walked; at != __stop_walked; at++) sum += *at;
  puts(sum == 3 ? "sound" : "wrong");
}
