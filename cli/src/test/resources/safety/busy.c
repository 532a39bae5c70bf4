// Uses every byte of many blocks, whose sizes and lives vary, and checks that none is disturbed.
#include <stdio.h>
#include <wchar.h>

enum { SLOTS = 3000 };

static struct { unsigned char *bytes; size_t size; } slots[SLOTS];
static unsigned seed = 1;

static unsigned next(void) { return (seed = seed * 1103515245 + 12345) >> 8; }

static void require(int holds) {
  if (!holds) __builtin_trap();
}

static void check(int slot, size_t size) {
  for (size_t i = 0; i < size; i++) require(slots[slot].bytes[i] == (unsigned char)(slot + i));
}

static void churn(void) {
  int slot = next() % SLOTS;
  size_t old = slots[slot].size, size = next() % 64 ? next() % 90 : next() % 8 ? next() % 3000 : next() % 90000;
  check(slot, old);
  int way = next() % 8;
  if (way < 2) {
    slots[slot].bytes = realloc(slots[slot].bytes, size);
    check(slot, old < size ? old : size);
  } else {
    free(slots[slot].bytes);
    slots[slot].bytes = way == 2 ? calloc(size, 1) : way == 3 ? aligned_alloc(64, size) : malloc(size);
    require((uintptr_t)slots[slot].bytes % (way == 3 ? 64 : 16) == 0);
    for (size_t i = 0; way == 2 && i < size; i++) require(slots[slot].bytes[i] == 0);
  }
  slots[slot].size = size;
  for (size_t i = 0; i < size; i++) slots[slot].bytes[i] = slot + i;
}

// The C library reads these a word at a time.
static void use_strings(size_t length, size_t offset) {
  char *block = malloc(offset + length + 1), *text = block + offset, *copy = malloc(length + 1);
  wchar_t *wide = malloc((length + 1) * sizeof *wide);
  memset(text, 'a', length);
  text[length] = 0;
  require(strlen(text) == length && strnlen(text, 999) == length && !strchr(text, 'b') && strcspn(text, "b") == length);
  require(memchr(text, 0, 999) == text + length && !strrchr(text, 'b') && !strstr(text, "abcde"));
  require(!strcmp(strcpy(copy, text), text) && !memcmp(strncpy(copy, text, length + 1), text, length));
  require(memccpy(copy, text, 0, 999) && strlcpy(copy, text, length + 1) == length);
  require(mbstowcs(wide, text, length + 1) == length && snprintf(copy, length + 1, "%s", text) == (int)length);
  free(block), free(copy), free(wide);
}

int main(int count, char **words) {
  for (int turn = 0; turn < 150000; turn++) churn();
  for (size_t length = 0; length < 160; length++) use_strings(length / 4, length % 4);
  puts("intact");
  if (count > 1) slots[7].bytes[slots[7].size] = 1;
}
