package dev.sinter.runtime.code;

import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Listing;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;

/**
 * The handler of SIGSEGV. The JVM lives on that signal too, for null checks, stack overflows and safepoints, so all
 * that compiled code did not cause goes on to the handler that was there before, as if it had come first.
 */
final class FaultHandler {
    /**
     * {@code void handle(int signal, siginfo_t *info, ucontext_t *context)}. The context has rax at 144 and rip at 168.
     * An si_code of 0 or less means that a process sent the signal.
     */
    private static final String CODE = """
            83 7e 08 00            cmp dword [rsi+8], 0
            7e 3d                  jle chain
            48 8b 82 a8 00 00 00   mov rax, [rdx+168]
            48 89 c1               mov rcx, rax
            48 2b 0d 69 00 00 00   sub rcx, [start]
            48 3b 0d 6a 00 00 00   cmp rcx, [size]
            73 23                  jae chain
            48 c1 e9 0c            shr rcx, 12
            4c 8b 05 65 00 00 00   mov r8, [resumptions]
            49 8b 0c c8            mov rcx, [r8+8*rcx]
            48 85 c9               test rcx, rcx
            74 0f                  jz chain
            48 89 82 90 00 00 00   mov [rdx+144], rax
            48 89 8a a8 00 00 00   mov [rdx+168], rcx
            c3                     ret
            ff 25 4f 00 00 00      chain: jmp [previous]
            """;

    private static final int START = 0x80;
    private static final int SIZE = 0x88;
    private static final int RESUMPTIONS = 0x90;
    private static final int PREVIOUS = 0x98;

    /** Room for a {@code struct sigaction}, whose first field is the handler. */
    private static final int ACTION = 0x100;

    private static final int SIGSEGV = 11;

    private FaultHandler() {}

    /** Installs it for good, with the flags and the mask that the JVM chose for its own. */
    static void install(Pages region, long resumptions) {
        Pages page = Pages.map(Pages.SIZE, Pages.Access.WRITE);
        long handler = page.address();
        sigaction(0, handler + ACTION);
        Raw.put(handler, Listing.bytes(CODE));
        Raw.putLong(handler + START, region.address());
        Raw.putLong(handler + SIZE, region.bytes());
        Raw.putLong(handler + RESUMPTIONS, resumptions);
        Raw.putLong(handler + PREVIOUS, Raw.getLong(handler + ACTION));
        Raw.putLong(handler + ACTION, handler);
        page.allow(Pages.Access.EXECUTE);
        sigaction(handler + ACTION, 0);
    }

    private static void sigaction(long next, long previous) {
        if ((int) Foreign.call(Foreign.find("sigaction"), SIGSEGV, next, previous) != 0) {
            throw new UnsupportedOperationException("the system refused a handler for SIGSEGV");
        }
    }
}
