// Functions that are alike but must keep their own addresses, and calls whose target or arguments are easy to misjudge.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))

typedef int (*unary)(int);
typedef void (*any)(void);

static volatile int one = 1;
static int state;

APART int twin_a(int x) { return x * 3 + 1; }
APART int twin_b(int x) { return x * 3 + 1; }
APART int nearly(int x) { return x * 3 + 2; }
APART int writes(int x) { return state += x; }
APART int ignores(int x) { (void)x; return 4; }
extern int absent(int) __attribute__((weak));

// No indirect call has the type of these, so only their addresses matter.
APART void token_a(float a, double b, float c) { state += a + b + c; }
APART void token_b(float a, double b, float c) { state += a + b + c; }

// Each pair is alike only if the other is.
APART int odd_a(int n), odd_b(int n);
APART int even_a(int n) { return n ? odd_a(n - 1) + 1 : 0; }
APART int odd_a(int n) { return n ? even_a(n - 1) * 2 : 1; }
APART int even_b(int n) { return n ? odd_b(n - 1) + 1 : 0; }
APART int odd_b(int n) { return n ? even_b(n - 1) * 2 : 7; }

APART int is_itself_a(unary f) { return (any)f == (any)is_itself_a; }
APART int is_itself_b(unary f) { return (any)f == (any)is_itself_b; }
APART int count_a(void) { static int calls; return ++calls; }
APART int count_b(void) { static int calls; return ++calls; }

const unary constant_table[] = {twin_a, nearly, 0, ignores};
unary changing = twin_a;
const any tokens[] = {(any)token_a, (any)token_b, (any)writes};

APART static int same(any a, any b) { return a == b; }
APART static int apply(unary f, int x) { return f ? f(x) : -1; }
APART static unary choose(int which) { return which ? writes : ignores; }
APART static void change(unary *slot) { *slot = nearly; }

// Every direct call passes 5, but the one through a pointer does not.
APART static int scaled(int factor) { return factor * one; }

APART static int around_a_call(unary f) {
  state = 1;
  f(10);
  return state;
}

static int descending(const void *a, const void *b) {
  state++;
  return *(const int *)b - *(const int *)a;
}

static void at_the_end(void) { SHOW(state); }

int main(void) {
  atexit(at_the_end);
  SHOW(same((any)twin_a, (any)twin_b) + 2 * same((any)twin_a, (any)constant_table[one - 1]));
  SHOW(same(tokens[0], tokens[one]) + 2 * same(tokens[one], (any)token_b) + 4 * same(tokens[one - 1], 0));
  SHOW(even_a(5) * 100 + even_b(5));
  SHOW(is_itself_a((unary)(any)is_itself_a) + 2 * is_itself_b((unary)(any)is_itself_a));
  SHOW(count_a() + count_a() + count_b());
  for (int i = 0; i < 4; i++) SHOW(apply(constant_table[i], i));
  SHOW(apply(absent, 1));
  SHOW(changing(1));
  change(&changing);
  SHOW(changing(1));
  SHOW(scaled(5) + scaled(5) + apply(scaled, 6));
  SHOW(around_a_call(choose(one)) + around_a_call(choose(!one)));
  SHOW(around_a_call((unary)tokens[1 + one]));
  volatile uintptr_t hidden = ~(uintptr_t)twin_b;
  SHOW(((unary)~hidden)(2));

  int numbers[] = {2, 9, 4};
  state = 0;
  qsort(numbers, 3, sizeof *numbers, descending);
  state = state > 0;
  SHOW(numbers[0] * 100 + numbers[1] * 10 + numbers[2]);
}
