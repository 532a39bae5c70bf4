// Addresses of locals that leave their function by odd roads, and frames of odd shapes.
#include <alloca.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))

static volatile int one = 1;
static int *remembered;
static uintptr_t disguised;

struct node { int value; struct link { struct link *next; } link; int after; };
struct big { int words[9]; };

APART static void bump_remembered(void) { ++*remembered; }
APART static void bump_disguised(void) { ++*(int *)(disguised ^ 0x5a5a); }
APART static void write_before(int *end) { end[-1] = 41; }
APART static void write_around(struct link *link) {
  struct node *node = (struct node *)((char *)link - offsetof(struct node, link));
  node->value += node->after;
}
APART static int *same(int *pointer) { return pointer; }

APART static int through_a_global(void) {
  int local = 1;
  remembered = &local;
  bump_remembered();
  local *= 5;
  bump_remembered();
  return local;
}

APART static int through_an_integer(void) {
  int local = 3;
  disguised = (uintptr_t)&local ^ 0x5a5a;
  bump_disguised();
  return local;
}

APART static int through_bytes(void) {
  int local = 3, *pointer = &local, *copy;
  for (size_t i = 0; i < sizeof pointer; i += one) ((char *)&copy)[i] = ((char *)&pointer)[i];
  *copy = 8;
  return local;
}

APART static int through_a_result(void) {
  int local = 3, *alias = same(&local);
  local = 4;
  *alias += 10;
  return local;
}

// The only address that leaves is that of whatever lies next in the frame.
APART static int one_past_the_end(void) {
  int before = 1, array[3] = {1, 2, 3}, after = 2;
  write_before(array + 3);
  return before + array[2] + after;
}

APART static int from_a_member_to_its_whole(void) {
  struct node node = {1, {0}, 20};
  write_around(&node.link);
  return node.value;
}

APART static int at_an_unknown_index(int index) {
  int array[4] = {10, 20, 30, 40};
  array[index] = 5;
  array[3] += array[1];
  return array[3 - index] + array[3];
}

APART static int from_either_of_two(int which) {
  int a = 1, b = 2, *pointer = which ? &a : &b;
  *pointer = 30;
  return a * 100 + b;
}

// The address leaves late in one trip, and is used early in the next.
APART static int leaving_late(void) {
  int local = 0, other = 0, total = 0;
  remembered = &other;
  for (int i = 0; i < 3 * one; i++) {
    local = 10 * i;
    bump_remembered();
    total += local;
    remembered = &local;
  }
  return total;
}

APART static long in_parts(void) {
  union { uint64_t whole; uint32_t halves[2]; int16_t quarters[4]; int8_t bytes[8]; float real; } word;
  word.whole = 0x1122334455667788u * one;
  word.bytes[2] = -1;
  word.quarters[3] = word.bytes[0];
  word.halves[0] ^= word.halves[1];
  word.real = -word.real;
  return word.quarters[1] + word.bytes[7] + (int)(word.whole >> 20 & 0xffffff);
}

APART static int sum(int count, ...) {
  va_list arguments, again;
  va_start(arguments, count);
  va_copy(again, arguments);
  int total = 0;
  for (int i = 0; i < count; i++) total += va_arg(arguments, int) * (int)va_arg(arguments, double);
  total += va_arg(again, int);
  va_end(again);
  va_end(arguments);
  return total;
}

APART static struct big reversed(struct big input) {
  struct big output;
  for (int i = 0; i < 9; i++) output.words[i] = input.words[8 - i]++;
  return output;
}

APART static int by_value(void) {
  struct big big = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  big = reversed(big);
  memmove(big.words + 1, big.words, 3 * sizeof(int));
  return reversed(big).words[6] * 10 + big.words[8];
}

APART static int of_varying_size(int count) {
  int fixed = 7, total = 0;
  for (int round = 1; round <= 3; round++) {
    int array[count + round];
    char *more = alloca(count);
    memset(more, round, count);
    for (int i = 0; i < count + round; i++) array[i] = i + fixed;
    total += *same(array + count) + more[count - 1];
  }
  return total + fixed;
}

// With no calls, a function may use the memory below the stack pointer without moving it.
static int leaf(int index) {
  volatile int array[8] = {0};
  array[index] = 9;
  return array[1] + array[index + 1];
}

APART static int around_a_leaf(void) {
  int array[2] = {one, 2};
  return leaf(array[one - 1]) + leaf(array[one]) + array[one];
}

APART static int aligned(void) {
  _Alignas(64) int array[2] = {5, 6};
  *same(array + 1) += (uintptr_t)array % 64;
  return array[1];
}

APART static int depth(int *outer, int level) {
  int mine = level;
  if (level > 0) depth(&mine, level - 1);
  return *outer += mine + (outer == &mine);
}

int main(void) {
  int total = 0;
  SHOW(through_a_global());
  SHOW(through_an_integer());
  SHOW(through_bytes());
  SHOW(through_a_result());
  SHOW(one_past_the_end());
  SHOW(from_a_member_to_its_whole());
  SHOW(at_an_unknown_index(one));
  SHOW(from_either_of_two(one) + from_either_of_two(!one));
  SHOW(leaving_late());
  SHOW(in_parts());
  SHOW(sum(2, 3, 4.0, 5, 6.0));
  SHOW(by_value());
  SHOW(of_varying_size(5 * one));
  SHOW(around_a_leaf());
  SHOW(aligned());
  SHOW(depth(&total, 5));
}
