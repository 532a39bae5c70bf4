package dev.sinter.x64.machine;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

/**
 * Which operand goes into which field of an encoding. A memory operand takes the place of the r/m operand, which is then
 * absent. In a tied form the processor overwrites FIRST, so allocation gives it the register of RESULT.
 */
public enum Form {
    BARE(NONE, NONE, NONE, false),
    RM(RESULT, NONE, FIRST, false),
    MR(FIRST, NONE, RESULT, false),
    M(NONE, NONE, FIRST, false),
    SET_M(NONE, NONE, RESULT, false),
    TIED_RM(RESULT, NONE, SECOND, true),
    /** With a memory operand it updates memory, and has neither RESULT nor FIRST. */
    TIED_M(NONE, NONE, RESULT, true),
    /** The register is added to the opcode. */
    TIED_O(NONE, NONE, NONE, true),
    TEST_RM(FIRST, NONE, SECOND, false),
    TEST_MR(SECOND, NONE, FIRST, false),
    RVM(RESULT, FIRST, SECOND, false),
    /** THIRD is in the upper half of a final byte. */
    RVMR(RESULT, FIRST, SECOND, false),
    RMV(RESULT, SECOND, FIRST, false),
    VM(NONE, RESULT, FIRST, false);

    private final int reg;
    private final int vvvv;
    private final int rm;
    private final boolean isTied;

    Form(int reg, int vvvv, int rm, boolean isTied) {
        this.reg = reg;
        this.vvvv = vvvv;
        this.rm = rm;
        this.isTied = isTied;
    }

    public int reg() {
        return reg;
    }

    public int vvvv() {
        return vvvv;
    }

    public int rm() {
        return rm;
    }

    public boolean isTied() {
        return isTied;
    }
}
