// Functions of every kind that the C ABI treats specially. One file defines them and another calls them.
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct { char tag; double weight; short marks[5]; } Record;
typedef struct { float only; } Single;
typedef struct { } Empty;
typedef struct { _Alignas(64) int first; int rest[40]; } Large;
typedef union { int whole; char bytes[4]; } Either;
typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(32)));
typedef char Few __attribute__((vector_size(4)));
typedef unsigned __int128 Wide;

Record changed(Record record, Empty nothing, Single single, Either either);
Large doubled(Large large);
signed char narrow(signed char a, unsigned short b, bool c);
_BitInt(7) odd(_BitInt(7) a, unsigned _BitInt(37) b, _BitInt(100) c);
Wide wide(int before, Wide a, long long after);
long double quad(float a, long double b);
_Complex double turned(_Complex double z, _Complex float w);
Floats lanes(Ints a, Floats b, Few c);
double total(const char *kinds, ...);
int unprototyped();
int apply(int (*function)(int, ...), int argument);
extern _Thread_local int counter;
