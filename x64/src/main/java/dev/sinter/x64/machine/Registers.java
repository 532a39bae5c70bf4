package dev.sinter.x64.machine;

/**
 * Registers as numbers: the integer ones by their encoding, then the vector ones, then virtual ones. A set of physical
 * registers is a mask.
 *
 * <p>Between compiled functions, arguments go in {@link #integerArgument} and {@link #vectorArgument}, and the result in
 * rax or xmm0. Nothing is passed on the stack, so every frame has one size and there is no frame pointer.
 */
public final class Registers {
    public static final int RAX = 0;
    public static final int RCX = 1;
    public static final int RDX = 2;
    public static final int RBX = 3;
    public static final int RSP = 4;
    public static final int RBP = 5;
    public static final int RSI = 6;
    public static final int RDI = 7;
    public static final int R8 = 8;
    public static final int R9 = 9;
    public static final int R10 = 10;
    public static final int R11 = 11;
    public static final int R12 = 12;
    public static final int R13 = 13;
    public static final int R14 = 14;
    public static final int R15 = 15;
    public static final int XMM0 = 16;
    public static final int FIRST_VIRTUAL = 32;

    /** Points at the running instance. */
    public static final int INSTANCE = R15;

    /** Kept free for the allocator's own moves. */
    public static final int SCRATCH = XMM0 + 15;

    public static final int INTEGERS = 0xffff & ~bit(RSP) & ~bit(INSTANCE);
    public static final int VECTORS = 0xffff << XMM0 & ~bit(SCRATCH);
    public static final int CALLEE_SAVED = bit(RBX) | bit(RBP) | bit(R12) | bit(R13) | bit(R14);
    public static final int CALLER_SAVED = (INTEGERS | VECTORS) & ~CALLEE_SAVED;

    public static final int INTEGER_ARGUMENTS = 7;
    public static final int VECTOR_ARGUMENTS = 8;

    private static final int[] ARGUMENTS = {RDI, RSI, RDX, RCX, R8, R9, R10};
    private static final String[] NAMES = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};

    private Registers() {}

    public static int bit(int register) {
        return 1 << register;
    }

    public static boolean isVirtual(int register) {
        return register >= FIRST_VIRTUAL;
    }

    public static boolean isPhysical(int register) {
        return register >= 0 && register < FIRST_VIRTUAL;
    }

    public static int integerArgument(int index) {
        return ARGUMENTS[index];
    }

    public static int vectorArgument(int index) {
        return XMM0 + index;
    }

    public static String name(int register) {
        if (isVirtual(register)) {
            return "%" + register;
        }
        return register >= XMM0 ? "xmm" + (register - XMM0) : register >= R8 ? "r" + register : NAMES[register];
    }
}
