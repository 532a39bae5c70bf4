#define HIDDEN __attribute__((visibility("hidden")))

int shared = 5;
static int zeros[100];
_Thread_local int visible = 10;
HIDDEN _Thread_local int own = 20;
HIDDEN _Thread_local int *volatile to_shared = &shared;

// Each digit pair shows one variable.
int bump(void) { return ++visible * 1000000 + ++own * 10000 + ++*to_shared * 100 + ++zeros[shared > 0]; }
