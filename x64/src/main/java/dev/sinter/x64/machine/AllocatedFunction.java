package dev.sinter.x64.machine;

import java.util.List;

/**
 * A function with physical registers alone, and no parameters or arguments. It has no prologue or epilogue yet.
 *
 * @param spillBytes how many bytes from rsp upwards hold spilled values: a multiple of 8, which needs no alignment
 * @param savedRegisters the callee-saved registers that the code writes
 * @param insertions what each {@link Instruction#INSERTED} stands for
 */
public record AllocatedFunction(
        MachineFunction code, int spillBytes, int savedRegisters, List<Insertion.Group> insertions) {
    public AllocatedFunction(MachineFunction code, int spillBytes, int savedRegisters) {
        this(code, spillBytes, savedRegisters, List.of());
    }
}
