/*
 * The source of version-1.program:
 *   clang --target=wasm32-wasi -O1 -flto -c version-1.c
 *   sinter link version-1.o --emit=program -o version-1.program
 */
typedef struct {
    const char *text;
    unsigned length;
} piece;

__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write"))) int
write_pieces(int file, const piece *pieces, int count, unsigned *written);

static int twice(int x) { return 2 * x; }
int (*volatile hook)(int);
const char *words[] = {"saved ", "\n"};

__attribute__((constructor)) void prepare(void) { hook = twice; }

void _start(void) {
    int answer = hook(21);
    char digits[] = {'0' + answer / 10, '0' + answer % 10};
    piece pieces[] = {{words[0], 6}, {digits, 2}, {words[1], 1}};
    unsigned written;
    write_pieces(1, pieces, 3, &written);
}
