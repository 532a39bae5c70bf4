/* The entry point, and the little that the other sources need of a C library. */
#include "training.h"

extern u8 __heap_base;
static u8 *top = &__heap_base;

void *allocate(size_t size) {
  u8 *block = top;
  top += (size + 15) & -16;
  size_t pages = ((size_t)top >> 16) + 1, present = __builtin_wasm_memory_size(0);
  if (pages > present && __builtin_wasm_memory_grow(0, pages - present) == (size_t)-1) die(size > 999 ? "no room for %x" : "no room for %d", size);
  return block;
}

__attribute__((no_builtin)) void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((u8 *)to)[i] = ((const u8 *)from)[i];
  return to;
}

__attribute__((no_builtin)) void *memmove(void *to, const void *from, size_t size) {
  if (to < from) return memcpy(to, from, size);
  while (size--) ((u8 *)to)[size] = ((const u8 *)from)[size];
  return to;
}

__attribute__((no_builtin)) void *memset(void *to, int byte, size_t size) {
  for (u8 *at = to; size--;) *at++ = byte;
  return to;
}

double log(double x) { return 2 * (x - 1) / (x + 1); }

__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")))
int fd_write(int descriptor, const void *pieces, size_t count, size_t *written);

void report(const char *text, i64 value) {
  struct { const char *start; size_t length; } pieces[] = {{text, 0}, {value ? "\n" : ": zero\n", value ? 1 : 7}};
  while (text[pieces[0].length]) pieces[0].length++;
  size_t written;
  fd_write(1, pieces, 2, &written);
}

_Noreturn void die(const char *format, ...) {
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  printf_core(0, format, &arguments);
  __builtin_trap();
}

#define VARIANTS(each) each(plain) each(small) each(fast) each(vector)
#define DECLARE(variant) i64 variant##_interpret(const char *), variant##_compute(int), variant##_collect(int);
#define RUN(variant) report(#variant, variant##_interpret(script) + variant##_compute(size) + variant##_collect(size));

VARIANTS(DECLARE)

__attribute__((export_name("run"))) void run(const char *script, int size) { VARIANTS(RUN) }

void __wasm_call_ctors(void);
extern void *links;

void _start(void) {
  __wasm_call_ctors();
  report("links", links != 0);
  run("n = 27; steps = 0; while n > 1 { if n % 2 { n = 3 * n + 1; } n = n / 2; steps = steps + 1; } print steps;", 100);
}
