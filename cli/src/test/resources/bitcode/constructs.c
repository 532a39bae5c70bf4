// What C and its extensions put into bitcode besides plain arithmetic.
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int one = 1;
static volatile double half = 0.5;

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor(101))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void leaving(void) { puts("leaving"); }

int table[6] = {1, 2, 3, 4, 5, 6};
int target(int x) { return x + table[5]; }
int alias(int) __attribute__((alias("target")));
extern int other_name[6] __attribute__((weak, alias("table")));
__attribute__((weak)) int absent(void);

static const struct { int *middle; const char *text; int (*function)(int); long number; } pointers[] = {
    {&table[3], "abcdef" + 2, alias, (long)&table[1] + 4}, {table + 6, 0, 0, -1}};
static struct __attribute__((packed)) { char a; long long b : 41; unsigned c : 3; long double d; } packed = {1, -5, 6, 0.1L};

__attribute__((section("entries"), used)) static const int entry_a = 30;
__attribute__((section("entries"), used)) static const int entry_b = 12;
extern const int __start_entries[], __stop_entries[];
__attribute__((section("marked"), used)) static const int marked = 9;
extern const int __stop_marked;

static int interpret(const char *code) {
  static void *const steps[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto *steps[*code++ - '0'];
add:
  value += 3;
  goto *steps[*code++ - '0'];
twice:
  value *= 2;
  goto *steps[*code++ - '0'];
stop:
  return value;
}

// Each turn's array must be given back, or the stack would run out.
static long varying(int length) {
  long sum = 0;
  char *lasting = __builtin_alloca(length);
  memset(lasting, 7, length);
  for (int turn = 0; turn < 3000; turn++) {
    _Alignas(128) int array[length + turn % 5];
    array[length - 1] = turn;
    __asm__ volatile("" : : "r"(array) : "memory");
    sum += array[length - 1] + (unsigned long)array % 128;
  }
  return sum + lasting[length - 1];
}

static int tangled(int n) {
  int sum = 0;
  if (n & 1) goto inside;
  while (n > 0) {
    sum += n--;
  inside:
    sum *= 3;
    n--;
  }
  return sum;
}

static int kind(long long value) {
  switch (value) {
    case -2 ... 1: return 1;
    case 'a': case 'e': case 'i': case 'o': case 'u': return one + 1;
    case 1000: return 3;
    case 1001: return one * 4;
    case 1003: return 5;
    case 1LL << 40: return 6;
    default: return 0;
  }
}

// The newest vectoriser has intrinsics of its own for these loops.
int haystack[256];
signed char left[256], right[256];
__attribute__((noinline)) int search(int needle) {
  for (int i = 0; i < 256; i++) if (haystack[i] == needle) return i;
  return -1;
}
__attribute__((noinline)) int last_above(int bound, int count) {
  int found = -1;
  for (int i = 0; i < count; i++) if (haystack[i] > bound) found = haystack[i];
  return found;
}
__attribute__((noinline)) int dot(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += left[i] * right[i];
  return sum;
}

void never_defined(void);
static inline int checked(int n) {
  if (__builtin_constant_p(n) && n > 5) never_defined();
  return n;
}

static void barriers(void) {
  int memory[2], tied = one + 1, alternative, either;
  __asm__ volatile("" : "+m"(memory), "+r"(tied));
  __asm__("" : "=r,r"(alternative) : "0,0"(one + 2));
  __asm__("" : "=rm"(either) : "0"(one + 3));
  printf("%d %d %d\n", tied, alternative, either);
}

static int plus(int a, int b) { return a + b; }

int main(void) {
  printf("%d %d %d\n", alias(1), other_name[2], absent == 0);
  const typeof(pointers[0]) *row = &pointers[one - 1];
  printf("%d %s %d %d %d\n", *row->middle, row->text, row->function(2), *(int *)row->number, row[1].middle[-1]);
  packed.b *= one + 1;
  printf("%lld %d %a\n", (long long)packed.b, packed.c, (double)(packed.d * 10 - 1));
  printf("%d %d\n", (int)(__stop_entries - __start_entries), __start_entries[0] + __start_entries[1]);
  printf("%d %ld %d %d\n", interpret(&"00101102"[one]), varying(1000 * one), tangled(7 * one), tangled(8 * one));
  for (long long i = -4; i < 1010; i++) if (kind(i)) printf("%d", kind(i));
  printf(" %d\n", kind((long long)one << 40));

  static _Atomic short shared = 5;
  short expected = 8;
  atomic_fetch_add(&shared, 3);
  printf("%d ", atomic_compare_exchange_strong(&shared, &expected, -1));
  atomic_thread_fence(memory_order_seq_cst);
  printf("%d\n", atomic_exchange(&shared, 0));

  int exponent, hidden = 41;
  double whole, fraction = modf(7 * half, &whole), mantissa = frexp(96 * half, &exponent);
  printf("%g %g %g %d %g %ld %g\n", whole, fraction, mantissa, exponent, ldexp(half, 5), lround(5 * half), __builtin_powi(half, 3 * one));
  printf("%g %g %g %d %d\n", fmax(half, NAN), fma(half, 6, 1), pow(sin(half), 2) + pow(cos(half), 2), isnormal(half), !!signbit(-half));
  static volatile __fp16 small;
  small = half / 5;
  printf("%g %llu %g\n", small * 2, (unsigned long long)(half * 3e19), (double)((__int128)-one << 100));

  long long product;
  __asm__("" : "+r"(hidden));
  printf("%d %d %x %d\n", hidden, __builtin_mul_overflow(3LL << 61, one + 1, &product), __builtin_bswap32(one), __builtin_clzll(one));
  printf("%d %d\n", ((int (*)(int, int, int))plus)(one, 2, 3), __builtin_wasm_memory_size(0) > 0);

  for (int i = 0; i < 256; i++) haystack[i] = i * 37 % 251, left[i] = i * 7 * one, right[i] = 100 - i;
  printf("%d %d %d %d\n", search(200 * one), search(-one), last_above(240, 250 * one), dot(250 * one));
  printf("%d %d\n", checked(one), (&__stop_marked)[-one]);
  barriers();
#if __has_builtin(__builtin_elementwise_pext)
  unsigned value = 77 * one, mask = 29;
  if (__builtin_elementwise_clmul(value, mask) != 1985 || __builtin_elementwise_pext(value, mask) != 7) abort();
  if (__builtin_elementwise_pdep(value, mask) != 25) abort();
#endif
}
