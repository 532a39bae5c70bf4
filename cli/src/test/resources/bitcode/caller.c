#include "calls.h"

static int pair(int count, ...) {
  va_list list;
  va_start(list, count);
  int first = va_arg(list, int);
  return first * count + va_arg(list, long long);
}

int main(int argc, char **argv) {
  Record record = {'a', 1.5, {10, 20, 30, 40, 50}};
  Record other = changed(record, (Empty){}, (Single){3}, (Either){0x0200});
  printf("%c %g %d, and still %c %d\n", other.tag, other.weight, other.marks[4], record.tag, record.marks[4]);

  Large large = {1, {[39] = 21}};
  Large twice = doubled(large);
  printf("%d %d %d\n", twice.first, twice.rest[39], large.rest[39]);

  printf("%d %d\n", narrow(-100 * argc, 65000, argc), (int)odd(-50 * argc, 0x1f00000000 * argc, (_BitInt(100))-argc << 97));
  Wide product = wide(70, (Wide)argc << 100 | 0xfedcba987654321, 6);
  printf("%llx %llx\n", (long long)(product >> 64), (long long)product);
  printf("%a %a\n", (double)quad(3, 1e300L * 1e300L / 1e305L), (double)quad(3, argc));

  _Complex double z = turned(2 + 3.0i, 0.5f - 1.0if);
  Floats vector = lanes((Ints){1, 2, 3, 4}, (Floats){1, 2, 3, 4, 5, 6, 7, 8}, (Few){0, 0, 0, -7});
  printf("%g %g %g %g\n", __real__ z, __imag__ z, vector[0], vector[7]);

  printf("%g %g\n", total("iqilrdsiv", 1, 2.5L, 'c', 1LL << 40, record, 0.25f, (Single){8}, -3, (Ints){5, 6, 7, 8}), total(""));
  counter += 10;
  int first = unprototyped(1, 2.5);
  printf("%d %d %d\n", first, counter, apply(pair, 9));
}
