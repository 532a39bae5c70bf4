// Makes as many short calls as its argument says, so that what a tracer adds to each can be timed.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) unsigned mix(unsigned state, unsigned turn) {
    return (state ^ turn) * 16777619u;
}

int main(int count, char **arguments) {
    unsigned calls = count > 1 ? (unsigned)atol(arguments[1]) : 1, state = 1;
    for (unsigned turn = 0; turn < calls; turn++) {
        state = mix(state, turn);
    }
    printf("%u\n", state);
}
