/* Keeps integers, floats, vectors and flags live across many instructions, through calls of every kind. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef float quad __attribute__((vector_size(16)));

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

__attribute__((noinline)) static double many(int a, long long b, double c, float d, int e, int f, int g, int h, int i,
                                             int j, double k, quad l) {
    return (a < e ? b / (f | 1) : b % (g | 1)) + c * d - (h ^ i << (j & 7)) + k * l[1] + l[3];
}

int main(int count, char **words) {
    double values[40];
    quad lanes = {1, 2, 3, (float)count};
    unsigned long long state = strlen(words[0]) > 0;
    for (int i = 0; i < 40; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        lanes = lanes * 0.5f + (quad){(float)i, 1, -1, (float)(state >> 60)};
        values[i] = many(i, (long long)(state >> 40), sin(i), lanes[0], 20, i * 3, 77 - i, i, ~i, i * i, 0.25, lanes);
    }
    qsort(values, 40, sizeof *values, compare);
    for (int i = 0; i < 40; i += 7) {
        printf("%d %.6f %llx\n", i, values[i], state >> i);
    }
}
