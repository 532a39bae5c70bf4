// Writing to standard error.
#pragma once

#include <stdarg.h>

#include "support.h"

// WASI reads only the program's memory, so text passes through some of that, whose bytes are then put back.
enum { TEXT_SCRATCH = 8, TEXT_HEADER = 24, TEXT_CAPACITY = 256 };

static union {
  char letters[TEXT_CAPACITY];
  u64 words[TEXT_CAPACITY / 8];
} line;
static u32 line_length;

static void flush(void) {
  u64 saved[(TEXT_HEADER + TEXT_CAPACITY) / 8];
  for (u32 i = 0; i < sizeof saved / 8; i++) {
    saved[i] = peek(TEXT_SCRATCH + 8 * i);
    poke(TEXT_SCRATCH + 8 * i, i < TEXT_HEADER / 8 ? 0 : line.words[i - TEXT_HEADER / 8]);
  }
  write_text(TEXT_SCRATCH + TEXT_HEADER, line_length);
  for (u32 i = 0; i < sizeof saved / 8; i++) {
    poke(TEXT_SCRATCH + 8 * i, saved[i]);
  }
  line_length = 0;
}

static void put(char letter) {
  line.letters[line_length++] = letter;
  if (letter == '\n' || line_length == TEXT_CAPACITY) {
    flush();
  }
}

static void put_text(const char *text) {
  while (*text != 0) {
    put(*text++);
  }
}

static void put_number(u64 number, u32 base) {
  if (number >= base) {
    put_number(number / base, base);
  }
  put("0123456789abcdef"[number % base]);
}

// %s takes text. The others take a u64: %d in decimal, %a as an address, and %b as so many bytes.
__attribute__((noinline)) static void print(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format != 0; format++) {
    if (*format != '%') {
      put(*format);
    } else if (*++format == 's') {
      put_text(va_arg(arguments, const char *));
    } else {
      u64 number = va_arg(arguments, u64);
      put_text(*format == 'a' ? "0x" : "");
      put_number(number, *format == 'a' ? 16 : 10);
      put_text(*format != 'b' ? "" : number == 1 ? " byte" : " bytes");
    }
  }
  va_end(arguments);
}
