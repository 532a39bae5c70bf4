// As much of a C library as the cases need for wasm64, which has none.
#include <stddef.h>

struct header {
  size_t size;
  struct header *next;
};

extern char __heap_base[];
static char *top = __heap_base;
static struct header *released;

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if (to < from) return memcpy(to, from, size);
  while (size--) ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}

void *malloc(size_t size) {
  if (size >> 32) return 0;
  size = (size + 15) & -16;
  for (struct header **link = &released; *link; link = &(*link)->next) {
    struct header *block = *link;
    if (block->size == size) {
      *link = block->next;
      return block + 1;
    }
  }
  struct header *block = (struct header *)top;
  size_t pages = ((size_t)(block + 1) + size) / 65536 + 1, present = __builtin_wasm_memory_size(0);
  if (pages > present && __builtin_wasm_memory_grow(0, pages - present) == (size_t)-1) return 0;
  top = (char *)(block + 1) + size;
  block->size = size;
  return block + 1;
}

void free(void *pointer) {
  if (pointer) {
    ((struct header *)pointer)[-1].next = released;
    released = (struct header *)pointer - 1;
  }
}

void *calloc(size_t count, size_t size) {
  void *block = malloc(count * size);
  return block ? memset(block, 0, count * size) : 0;
}

void *realloc(void *old, size_t size) {
  void *block = malloc(size);
  if (block && old) {
    size_t old_size = ((struct header *)old)[-1].size;
    memcpy(block, old, old_size < size ? old_size : size);
    free(old);
  }
  return block;
}

int __main_void(void);

void _start(void) { __main_void(); }
