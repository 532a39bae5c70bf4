/* Has the names and the switch by which the plugin c-formats knows the C library's printf. */
#include "training.h"

void printf_core(void *file, const char *format, __builtin_va_list *arguments) {
  for (const char *at = format; *at; at++) {
    if (*at != '%') continue;
    switch (*++at) {
      case 'a': case 'e': case 'f': case 'g': case 'A': case 'E': case 'F': case 'G':
        report("float", __builtin_va_arg(*arguments, double));
        break;
      case 'd': case 'i':
        report(format, __builtin_va_arg(*arguments, int));
        break;
      case 's':
        report(__builtin_va_arg(*arguments, const char *), 0);
        break;
      case 'x': case 'X':
        report(file, __builtin_va_arg(*arguments, i64) >> 4);
        break;
    }
  }
}
