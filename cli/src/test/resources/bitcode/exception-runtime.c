// As much of libunwind, libc++abi and the library for setjmp as the tests need. Debian builds none of them for WASI.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct type { const void *vtable; const char *name; const struct type *base; };

__attribute__((weak)) const void *_ZTVN10__cxxabiv117__class_type_infoE[3], *_ZTVN10__cxxabiv120__si_class_type_infoE[3];
__attribute__((weak)) const struct type _ZTIi = {0, "i"}, _ZTId = {0, "d"};

struct header { _Alignas(16) const struct type *type; void *(*destroy)(void *); int handlers, is_rethrown; };
static struct header *caught[64];
static int depth;

void *__cxa_allocate_exception(size_t size) { return (struct header *)calloc(1, sizeof(struct header) + size) + 1; }
void __cxa_free_exception(void *object) { free((struct header *)object - 1); }
void *__cxa_get_exception_ptr(struct header *thrown) { return thrown + 1; }

void __cxa_throw(void *object, const struct type *type, void *(*destroy)(void *)) {
  struct header *thrown = (struct header *)object - 1;
  thrown->type = type;
  thrown->destroy = destroy;
  __builtin_wasm_throw(0, thrown);
}

void *__cxa_begin_catch(struct header *thrown) {
  thrown->handlers++;
  thrown->is_rethrown = 0;
  caught[depth++] = thrown;
  return thrown + 1;
}

void __cxa_end_catch(void) {
  struct header *thrown = caught[--depth];
  if (--thrown->handlers || thrown->is_rethrown) return;
  if (thrown->destroy) thrown->destroy(thrown + 1);
  free(thrown);
}

void __cxa_rethrow(void) {
  caught[depth - 1]->is_rethrown = 1;
  __builtin_wasm_throw(0, caught[depth - 1]);
}

__attribute__((weak)) void _ZSt9terminatev(void) {
  puts("terminate");
  exit(0);
}

_Thread_local struct { uintptr_t index; const uint8_t *table; uintptr_t selector; } __wasm_lpad_context;

static intptr_t leb(const uint8_t **at, int is_signed) {
  intptr_t value = 0;
  int shift = 0;
  do value |= (intptr_t)(**at & 0x7f) << shift, shift += 7;
  while (*(*at)++ & 0x80);
  return is_signed && (*at)[-1] & 0x40 ? value - ((intptr_t)1 << shift) : value;
}

static int fits(const struct type *thrown, const struct type *wanted) {
  while (thrown != wanted && thrown->vtable == _ZTVN10__cxxabiv120__si_class_type_infoE + 2) thrown = thrown->base;
  return !wanted || thrown == wanted;
}

int _Unwind_CallPersonality(struct header *thrown) {
  const uint8_t *at = __wasm_lpad_context.table;
  if (*at++ != 0xff || *at++ != 0) abort();
  intptr_t distance = leb(&at, 0);
  const uint8_t *types = at + distance;
  if (*at++ != 1) abort();
  distance = leb(&at, 0);
  const uint8_t *actions = at + distance;
  for (uintptr_t site = 0; site <= __wasm_lpad_context.index; site++) {
    if (at >= actions || leb(&at, 0) != site) abort();
    distance = leb(&at, 0);
  }
  __wasm_lpad_context.selector = 0;
  for (at = actions - 1; distance;) {
    at += distance;
    intptr_t selector = leb(&at, 1);
    const struct type *wanted;
    memcpy(&wanted, types - selector * sizeof wanted, sizeof wanted);
    if (fits(thrown->type, wanted)) return __wasm_lpad_context.selector = selector;
    const uint8_t *link = at;
    distance = leb(&link, 1);
  }
  return 0;
}

struct jump { void *invocation; uint32_t label; struct { void *buffer; int value; } arguments; };

void __wasm_setjmp(struct jump *buffer, uint32_t label, void *invocation) {
  buffer->invocation = invocation;
  buffer->label = label;
}

uint32_t __wasm_setjmp_test(struct jump *buffer, void *invocation) {
  return buffer->invocation == invocation ? buffer->label : 0;
}

void __wasm_longjmp(struct jump *buffer, int value) {
  buffer->arguments.buffer = buffer;
  buffer->arguments.value = value ? value : 1;
  __builtin_wasm_throw(1, &buffer->arguments);
}
