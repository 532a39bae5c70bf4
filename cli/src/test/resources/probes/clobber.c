/* The worst callee that the ABI allows. snprintf with a double faults unless the stack is aligned. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define SPOIL(reg) "mov $0xdeadbeefdeadbeef, %%" #reg "\n"
#define SPOIL_VECTOR(n) "vpcmpeqd %%ymm" #n ", %%ymm" #n ", %%ymm" #n "\n"

void clobber(double number) {
    char text[32];
    if ((uintptr_t)__builtin_frame_address(0) % 16 != 0 || snprintf(text, sizeof text, "%.1f", number) != 3) {
        abort();
    }
    static __thread unsigned turn;
    /* The six status flags are all set and all clear by turns. */
    uint64_t flags = turn++ % 2 ? 0x8d5 : 0;
    __asm__ volatile("sub $128, %%rsp\n push %0\n popf\n lea 128(%%rsp), %%rsp\n"
                     SPOIL(rax) SPOIL(rcx) SPOIL(rdx) SPOIL(rsi) SPOIL(rdi) SPOIL(r8) SPOIL(r9) SPOIL(r10) SPOIL(r11)
                     SPOIL_VECTOR(0) SPOIL_VECTOR(1) SPOIL_VECTOR(2) SPOIL_VECTOR(3) SPOIL_VECTOR(4) SPOIL_VECTOR(5)
                     SPOIL_VECTOR(6) SPOIL_VECTOR(7) SPOIL_VECTOR(8) SPOIL_VECTOR(9) SPOIL_VECTOR(10) SPOIL_VECTOR(11)
                     SPOIL_VECTOR(12) SPOIL_VECTOR(13) SPOIL_VECTOR(14) SPOIL_VECTOR(15) "vzeroupper"
                     :
                     : "b"(flags)
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc", "memory", "xmm0", "xmm1",
                       "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
                       "xmm13", "xmm14", "xmm15");
}
