// Comes before each case. A case is compiled twice, with FAULTY set to 1 and to 0.
#include <stddef.h>
#include <stdint.h>

#if FAULTY
#define WRONG(faulty, corrected) faulty
#else
#define WRONG(faulty, corrected) corrected
#endif

#define KEPT __attribute__((noinline, disable_tail_calls))

#ifdef __wasm64__
#ifdef __cplusplus
extern "C" {
#endif
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
#ifdef __cplusplus
}
#endif
#else
#include <stdlib.h>
#include <string.h>
#endif

// The compiler must not see through these, or it would remove the errors along with their effects.
static volatile long long sink;
static void *volatile escaped;

static inline long hidden(long number) {
  volatile long copy = number;
  return copy;
}

static inline void *launder(const void *pointer) {
  escaped = (void *)pointer;
  return escaped;
}

#define BYTES(count) ((char *)launder(malloc(hidden(count))))
#define INTS(count) ((int *)BYTES((count) * sizeof(int)))
