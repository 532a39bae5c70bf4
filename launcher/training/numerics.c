/* Loop nests, bit manipulation and floating point. */
#include "training.h"

enum { SIDE = 12 };
static u32 crc_table[256];
static u16 histogram[5000];
static u64 seed = 88172645463325252ull;

__attribute__((constructor(200))) static void fill_crc_table(void) {
  for (u32 i = 0; i < 256; i++) {
    u32 crc = i;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ crc >> 1 : crc >> 1;
    crc_table[i] = crc;
  }
}

static u64 next_random(void) {
  seed ^= seed << 13;
  seed ^= seed >> 7;
  return seed ^= seed << 17;
}

static u32 crc(const u8 *bytes, size_t size) {
  u32 sum = ~0u;
  while (size--) sum = crc_table[(sum ^ *bytes++) & 255] ^ sum >> 8;
  return __builtin_bswap32(~sum);
}

static u32 rotate(u32 x, int by) { return x << by | x >> (32 - by); }

static void mix(u32 state[16]) {
  for (int round = 0; round < 6; round++)
    for (int i = 0; i < 4; i++) {
      u32 *a = state + i, *b = state + 4 + (i + round) % 4, *c = state + 8 + i, *d = state + 12 + (i + 3 * round) % 4;
      *a += *b, *d = rotate(*d ^ *a, 16);
      *c += *d, *b = rotate(*b ^ *c, 12);
      *a += (*b & *c) | (~*b & *d), *d = rotate(*d ^ *a, 8);
    }
}

static size_t compress(const u8 *in, int size, u8 *out) {
  short last[512] = {0};
  u64 bits = 0;
  int count = 0;
  u8 *start = out;
  for (int at = 1; at + 3 < size;) {
    u32 hash = (in[at] | in[at + 1] << 8 | in[at + 2] << 16) * 2654435761u >> 23;
    int from = last[hash], length = 0;
    last[hash] = at;
    while (at + length < size && length < 34 && in[from + length] == in[at + length]) length++;
    int width = length < 3 ? 9 : 38 - __builtin_clz(at);
    bits |= (u64)(length < 3 ? in[at] << 1 : (at - from) << 6 | (length - 3) << 1 | 1) << count;
    for (count += width; count >= 8; count -= 8, bits >>= 8) *out++ = bits;
    at += length < 3 ? 1 : length;
  }
  return out - start + __builtin_popcountll(bits);
}

static void sharpen(const u8 *restrict in, u8 *restrict out, int width, int height) {
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      const u8 *p = in + y * width + x;
      int value = (12 * p[0] - 2 * (p[-1] + p[1] + p[-width] + p[width]) + 2) / 4;
      out[y * width + x] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
}

static double determinant(double m[SIDE][SIDE]) {
  double product = 1;
  for (int column = 0; column < SIDE; column++) {
    int pivot = column;
    for (int row = column + 1; row < SIDE; row++)
      if (__builtin_fabs(m[row][column]) > __builtin_fabs(m[pivot][column])) pivot = row;
    if (m[pivot][column] == 0) return 0;
    for (int k = 0; k < SIDE && pivot != column; k++) {
      double held = m[pivot][k];
      m[pivot][k] = -m[column][k];
      m[column][k] = held;
    }
    product *= m[column][column];
    for (int row = column + 1; row < SIDE; row++)
      for (int k = SIDE - 1; k >= column; k--) m[row][k] -= m[column][k] * m[row][column] / m[column][column];
  }
  return product;
}

static float logarithm(float x) {
  union { float real; u32 bits; } parts = {x};
  if (x != x || x <= 0) return -__builtin_inff();
  int exponent = (int)(parts.bits >> 23) - 127;
  parts.bits = (parts.bits & 0x7fffff) | 0x3f800000;
  float t = (parts.real - 1) / (parts.real + 1), square = t * t;
  return exponent * 0.69314718f + 2 * t * (1 + square * (1.0f / 3 + square * (0.2f + square / 7)));
}

i64 ENTRY(compute)(int size) {
  u8 *image = allocate(size * size), *sharp = allocate(size * size);
  u32 state[16];
  u32 bytes;
  if (__builtin_mul_overflow((u32)size, crc_table[1], &bytes)) report("large", __builtin_log(bytes));
  double matrix[SIDE][SIDE];
  for (int i = 0; i < size * size; i++) image[i] = next_random() >> 59;
  sharpen(image, sharp, size, size);
  for (int i = 0; i < 16; i++) state[i] = crc(sharp + i * size, size);
  mix(state);
  for (int i = 0; i < 16; i++) state[i] += histogram[state[i] % 5000]++;
  for (int i = 0; i < SIDE * SIDE; i++) matrix[i / SIDE][i % SIDE] = logarithm(state[i & 15]) + (signed char)image[i];
  return (i64)__builtin_floor(determinant(matrix)) + compress(sharp, size * size, image);
}
