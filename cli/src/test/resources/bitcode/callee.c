#include "calls.h"

_Thread_local int counter = 5;

Record changed(Record record, Empty nothing, Single single, Either either) {
  record.tag += either.bytes[1];
  record.weight *= single.only;
  record.marks[4] = record.marks[0] - 3;
  return record;
}

Large doubled(Large large) {
  for (int i = 0; i < 40; i++) large.rest[i] *= 2;
  large.first = (unsigned long)&large % 64;
  return large;
}

signed char narrow(signed char a, unsigned short b, bool c) { return c ? a / 3 + b / 1000 : a; }
_BitInt(7) odd(_BitInt(7) a, unsigned _BitInt(37) b, _BitInt(100) c) { return a / 2 + (b >> 33) + (c >> 95); }
Wide wide(int before, Wide a, long long after) { return a * a / (after + 1) + (a >> before); }
long double quad(float a, long double b) { return b < a ? -b : b / a + 1; }
_Complex double turned(_Complex double z, _Complex float w) { return z * w; }
Floats lanes(Ints a, Floats b, Few c) { return b * (float)(a[1] + c[3]) + __builtin_shufflevector(b, b, 7, 6, 5, 4, 3, 2, 1, 0); }
int unprototyped(int a, double b) { return a + b + counter++; }
int apply(int (*function)(int, ...), int argument) { return function(2, argument, 4LL); }

static double sum(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++) {
    switch (*kinds) {
      case 'i': sum += va_arg(list, int); break;
      case 'l': sum += va_arg(list, long long); break;
      case 'd': sum += va_arg(list, double); break;
      case 'q': sum += va_arg(list, long double); break;
      case 'r': sum += va_arg(list, Record).marks[4]; break;
      case 's': sum += va_arg(list, Single).only; break;
      case 'v': sum += va_arg(list, Ints)[2]; break;
    }
    sum *= 2;
  }
  return sum;
}

double total(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double result = sum(kinds, list) + sum(kinds, again);
  va_end(again);
  va_end(list);
  return result;
}
