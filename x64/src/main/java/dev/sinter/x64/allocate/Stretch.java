package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;

/** The part of an interval that lies in one block. */
final class Stretch {
    final int block;
    final float frequency;

    // The junctions at which the interval enters and leaves the block, if it does.
    int entry = MachineFunction.NONE;
    int exit = MachineFunction.NONE;

    // Its ranges and uses, each as indices from the first to after the last.
    final int firstRange;
    int rangeEnd;
    int firstUse;
    int useEnd;

    /** Whether the block's jump has the value as an operand, as well as letting it out. That use is not counted above. */
    boolean isUsedAtExit;

    /** The registers that are free throughout. */
    int free;

    // The first and last steps at which the register under study is taken.
    int firstConflict = MachineFunction.NONE;
    int lastConflict = MachineFunction.NONE;

    Stretch(int block, float frequency, int firstRange) {
        this.block = block;
        this.frequency = frequency;
        this.firstRange = firstRange;
    }

    boolean hasUses() {
        return useEnd > firstUse;
    }

    boolean hasConflict() {
        return firstConflict != MachineFunction.NONE;
    }

    /** Whether the value only passes through. */
    boolean isIdle() {
        return !hasUses() && entry != MachineFunction.NONE && exit != MachineFunction.NONE;
    }
}
