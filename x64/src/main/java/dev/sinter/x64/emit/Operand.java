package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;

/** An r/m operand packed in a long. A register is its own number, and an address is larger than any. */
final class Operand {
    /** A base that makes the displacement the number of a jump table. */
    static final int TABLE = -5;

    private static final int SCALE_SHIFT = 32;
    private static final int INDEX_SHIFT = 40;
    private static final int BASE_SHIFT = 48;
    private static final long ADDRESS = 1L << 56;

    private Operand() {}

    static long at(int base, int displacement) {
        return at(base, NONE, 0, displacement);
    }

    /** The base may also be absent, {@link #TABLE}, or any that a {@link MachineFunction} takes. */
    static long at(int base, int index, int scale, int displacement) {
        return ADDRESS
                | (base & 0xffL) << BASE_SHIFT
                | (index & 0xffL) << INDEX_SHIFT
                | (long) scale << SCALE_SHIFT
                | Integer.toUnsignedLong(displacement);
    }

    static boolean isAddress(long operand) {
        return operand >= ADDRESS;
    }

    static int base(long address) {
        return (byte) (address >> BASE_SHIFT);
    }

    static int index(long address) {
        return (byte) (address >> INDEX_SHIFT);
    }

    static int scale(long address) {
        return (int) (address >> SCALE_SHIFT) & 3;
    }

    static int displacement(long address) {
        return (int) address;
    }

    /** The spelling of an address that takes the fewest bytes. */
    static long shortest(long address) {
        int base = base(address);
        int index = index(address);
        int scale = scale(address);
        int displacement = displacement(address);
        if (index == NONE) {
            return address;
        }
        if (base == NONE && scale <= 1) {
            // Without a base, the displacement would take four bytes.
            return at(index, scale == 0 ? NONE : index, 0, displacement);
        }
        boolean swaps = index == Registers.RSP || (displacement == 0 && needsDisplacement(base));
        return scale == 0 && swaps ? at(/* base= */ index, /* index= */ base, 0, displacement) : address;
    }

    /** Without a displacement, the codes of rbp and r13 mean that there is no base. */
    static boolean needsDisplacement(int base) {
        return base == Registers.RBP || base == Registers.R13;
    }
}
