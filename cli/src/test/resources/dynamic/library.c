#define HIDDEN __attribute__((visibility("hidden")))

extern int from_main;
int callback(int);
__attribute__((weak)) int absent(void);
__attribute__((weak)) extern int absent_data;

int counter = 10;
int replaced_data = 1;
static int zeros[1000];
_Alignas(64) HIDDEN int aligned[4] = {1, 2, 3, 4};

__attribute__((weak)) int replaced(void) { return 1; }
static int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }

int (*operations[])(int) = {twice, square, callback};
int *pointers[] = {&aligned[2], &counter, &from_main, &zeros[999]};
const char *const greeting = "hello";

__attribute__((constructor)) static void start(void) { *pointers[3] += *pointers[2]; }

int apply(int which, int x) {
    volatile int on_stack[2] = {which, x};
    return operations[on_stack[0]](on_stack[1]);
}
int bump(void) { return ++counter + zeros[999]; }
int replacements(void) { return 10 * replaced() + replaced_data; }
int absences(void) { return !absent + !&absent_data; }
int (*address_of_square(void))(int) { return square; }
