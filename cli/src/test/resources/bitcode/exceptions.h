#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __wasm__
typedef void *jmp_buf[4];
__attribute__((returns_twice)) int setjmp(jmp_buf);
__attribute__((noreturn)) void longjmp(jmp_buf, int);
#else
#include <setjmp.h>
#endif

// Each has a frame, and so leaves the stack pointer low when it does not return.
void jump_unless_zero(jmp_buf buffer, int value);
int raise_kind(int kind);

void scribble(void);
void keep(void *);
char *stack_position(void);
void long_jumps(void);
#ifdef __cplusplus
}

struct Base { int code; };
struct Derived : Base { Derived() : Base{40} {} };
struct Other { int code; ~Other() { printf("~other "); } };

struct Loud {
  int number;
  ~Loud() { printf("~%d ", number); }
};
#endif
