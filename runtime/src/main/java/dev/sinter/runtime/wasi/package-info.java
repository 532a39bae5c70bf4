/**
 * WASI preview 1 on Linux's system calls. The C runtime of executables behaves alike, down to which error a call with
 * several faults returns, so a change here needs its twin there. {@link Location} keeps a module within its folders,
 * and {@link Request} within its memory.
 */
package dev.sinter.runtime.wasi;
