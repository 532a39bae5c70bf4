package dev.sinter.x64.machine;

/** What is worth knowing about an {@link Instruction}, as bits. */
public final class Trait {
    /** Takes its operand size from {@link MachineFunction#size}: prefix 66 for 2 bytes, and the W bit for 8. */
    public static final int SIZED = 1;

    /** Has a size of 1 too, for which the opcode's lowest bit is clear. */
    public static final int BYTE_FORM = 1 << 1;

    /** Reads its r/m operand as a byte, whatever the size. */
    public static final int BYTE_SOURCE = 1 << 2;

    public static final int VEX = 1 << 3;
    public static final int IMM8 = 1 << 4;

    /** Has an immediate of its operand size, but of at most 4 bytes, which is sign-extended. */
    public static final int IMM32 = 1 << 5;

    /** Takes an immediate of one signed byte instead if bit 1 of the opcode is set. */
    public static final int SHORTENS = 1 << 6;

    public static final int MEMORY_ONLY = 1 << 7;
    public static final int STORES = 1 << 8;

    /** FIRST and SECOND may change places, if any condition is negated. */
    public static final int COMMUTES = 1 << 9;

    /** Tests {@link MachineFunction#condition}, whose code is added to the opcode. */
    public static final int CONDITIONAL = 1 << 10;

    public static final int READS_FLAGS = 1 << 11;
    public static final int WRITES_FLAGS = 1 << 12;
    public static final int READS_RAX = 1 << 13;
    public static final int READS_RCX = 1 << 14;
    public static final int READS_RDX = 1 << 15;
    public static final int WRITES_RAX = 1 << 16;
    public static final int WRITES_RDX = 1 << 17;
    public static final int CALLS = 1 << 18;
    public static final int TERMINATES = 1 << 19;

    /** A vector instruction whose result is in an integer register. */
    public static final int TO_INTEGER = 1 << 20;

    /** A vector instruction whose r/m operand is in an integer register. */
    public static final int FROM_INTEGER = 1 << 21;

    public static final int ARITHMETIC = SIZED | BYTE_FORM | WRITES_FLAGS;

    private Trait() {}
}
