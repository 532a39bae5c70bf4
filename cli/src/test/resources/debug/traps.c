// run(n) traps in one of several ways. The compiler inlines what this file defines, and the link what other.c does.
int divide(int, int);
int fetch(const int *, int);
int dispatch(int (*)(int), int);

volatile int zero, far = 1 << 28, sink;

static inline __attribute__((always_inline)) int share(int total, int count) {
  sink = total;
  return divide(total, count) + 1;
}

static inline __attribute__((always_inline)) void check(int holds) {
  if (!holds) {
    __builtin_trap();
  }
}

__attribute__((noinline)) static int descend(int depth) {
  if (depth == 0) {
    return (int)(100u % (unsigned)zero);
  }
  int below = descend(depth - 1);
  sink = below;
  return below ^ depth;
}

__attribute__((export_name("run"))) int run(int way) {
  int result = 0;
  if (way == 0) {
    result = share(7, zero);
  } else if (way == 1) {
    result = fetch((const int *)&sink, far);
  } else if (way == 2) {
    check(zero);
  } else if (way == 3) {
    result = descend(zero + 2);
  } else if (way == 4) {
    result = dispatch((int (*)(int))(long)far, 3) * 5;
  }
  sink = result;
  return result;
}
