// Static objects that are written, or told apart, in ways that are easy to overlook.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))

static volatile int one = 1;

// Only a pointer in other data leads to these, and that data is itself read-only.
int far = 5, farther[3] = {1, 2, 3};
int *const pointers[] = {&far, farther + 3};
int *const *const indirect = pointers;

int named = 1;
extern int renamed __attribute__((alias("named")));
int early = 1, zeroed[4], by_library = 1, only_written, only_read = 6, first[2] = {1, 2}, second[2] = {3, 4};
_Thread_local int per_thread = 4;

const int twin_a[] = {1, 2, 3}, twin_b[] = {1, 2, 3};
const signed char mixed[] = {-1, 2, -3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -128, 0, 0, 0};
const struct entry { const char *name; const struct entry *next; short weight; } entries[] = {
    {"suffix", entries + 2, -7}, {"fix", 0, 300}, {&"a suffix"[2], entries + 1, 11}};
_Alignas(256) char aligned[3] = "ab";
struct { char bytes[5]; } __attribute__((packed)) odd = {"odd"};

// The linker lays these out side by side, and the program walks from one to the next.
#define LISTED(name, value) __attribute__((used, retain, section("listed"))) static volatile int name = value
LISTED(listed_a, 10);
LISTED(listed_b, 10);
LISTED(listed_c, 0);
extern volatile int __start_listed[], __stop_listed[];

__attribute__((constructor)) static void before_main(void) { early = 2; }

APART static int walk_the_section(void) {
  int total = 0;
  listed_b = 20;
  for (volatile int *at = __start_listed; at < __stop_listed; at++) total += (*at)++;
  return total + listed_a + listed_b + listed_c;
}

APART static int through_data(void) {
  far = 6;
  farther[2] = 7;
  *indirect[one - 1] += 10;
  indirect[one][-1] += 20;
  return far * 100 + farther[2];
}

APART static void set(int *target, int value) { *target = value; }

APART static int under_two_names(void) {
  named = 2;
  set(&renamed, 3);
  return named;
}

// Compilers fold the bias into the address, which then lies outside the array.
APART static int with_a_biased_index(int index) {
  first[1] = 5;
  second[0] = 6;
  second[index - 1002] += 10;
  first[index - 1001] += 20;
  return first[1] * 100 + second[0];
}

APART static int either(int which) {
  first[0] = second[0] = 1;
  (which ? first : second)[0] = 7;
  return first[0] * 10 + second[0];
}

APART static int backwards(void) {
  zeroed[0] = 1;
  for (int *at = zeroed + 4; at != zeroed;) *--at += 3 * one;
  return zeroed[0] + zeroed[3];
}

APART static int differ(const void *a, const void *b) { return a != b; }

APART static int weigh(const struct entry *entry) {
  return entry ? entry->weight * (int)strlen(entry->name) + weigh(entry->next) : 0;
}

APART static int unaligned(const void *at) {
  int value;
  memcpy(&value, at, sizeof value);
  return value;
}

static int counter(void) {
  static int calls;
  return ++calls;
}

int main(void) {
  SHOW(early);
  SHOW(walk_the_section());
  SHOW(through_data());
  SHOW(under_two_names());
  SHOW(with_a_biased_index(1001 + one));
  SHOW(either(one) + 2 * either(!one));
  SHOW(backwards());
  SHOW(differ(twin_a, twin_b) + twin_a[one] + twin_b[2]);
  SHOW(weigh(entries));
  SHOW(mixed[0] + ((const unsigned char *)mixed)[2] + mixed[19 + one] + mixed[22 + one]);
  SHOW(unaligned(mixed + 1) + unaligned(odd.bytes + 1));
  SHOW((uintptr_t)(aligned + one) % 256);
  sscanf("42", "%d", &by_library);
  SHOW(by_library);
  only_written = counter();
  set(&per_thread, per_thread + only_read);
  SHOW(per_thread + counter());
}
