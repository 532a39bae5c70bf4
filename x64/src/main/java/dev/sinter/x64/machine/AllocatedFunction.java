package dev.sinter.x64.machine;

/**
 * A function with physical registers alone, and no parameters or arguments. It has no prologue or epilogue yet.
 *
 * @param spillBytes how many bytes from rsp upwards hold spilled values: a multiple of 8, which needs no alignment
 * @param savedRegisters the callee-saved registers that the code writes
 */
public record AllocatedFunction(MachineFunction code, int spillBytes, int savedRegisters) {}
