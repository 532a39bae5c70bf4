/* A little of what a link must carry: function pointers, constructors, a jump table, strings and floats. */
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    double (*area)(double);
} shape;

static double square(double side) { return side * side; }
static double tile(double side) { return side * side; }
static double circle(double radius) { return 3.14159265358979 * radius * radius; }

shape shapes[] = {{"square", square}, {"tile", tile}, {"circle", circle}};
static volatile int scale;

__attribute__((constructor)) static void prepare(void) { scale = 3; }

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int main(void) {
    int sizes[] = {2, 9, 4};
    qsort(sizes, 3, sizeof *sizes, descending);
    for (int i = 0; i < 3; i++) {
        printf("%s %.2f\n", shapes[i].name, shapes[i].area(sizes[i] * scale));
    }
    return 0;
}
