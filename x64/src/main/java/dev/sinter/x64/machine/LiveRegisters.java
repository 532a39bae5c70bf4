package dev.sinter.x64.machine;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Which registers hold something that will be read, at each point of an allocated function. A set is a mask of physical
 * registers, with {@link #FLAGS} above them.
 *
 * <p>The flags count as one register, since the selector never reads past an instruction that writes any of them. A
 * callee-saved register that the function does not save is its caller's, and live throughout.
 */
public final class LiveRegisters {
    public static final long FLAGS = 1L << Registers.FIRST_VIRTUAL;

    /** What a call may overwrite. */
    public static final long VOLATILE = of(Registers.CALLER_SAVED) | bit(Registers.SCRATCH) | FLAGS;

    private final MachineFunction code;
    private final long reserved;
    private final long[] before;

    public LiveRegisters(AllocatedFunction function) {
        code = function.code();
        reserved = reserved(function.savedRegisters());
        before = new long[code.count()];
        solve();
    }

    /** The registers that inserted code may not even borrow, since the unwind tables count on them. */
    public static long reserved(int savedRegisters) {
        return of(Registers.CALLEE_SAVED & ~savedRegisters) | bit(Registers.RSP) | bit(Registers.INSTANCE);
    }

    public static long of(int mask) {
        return Integer.toUnsignedLong(mask);
    }

    /** Anything but a physical register gives the empty set. */
    public static long bit(int operand) {
        return Registers.isPhysical(operand) ? 1L << operand : 0;
    }

    public static long reads(MachineFunction code, int at) {
        long reads = of(code.implicitReads(at));
        for (int slot = MachineFunction.FIRST; slot < MachineFunction.OPERANDS; slot++) {
            reads |= bit(code.operand(at, slot));
        }
        return reads | (code.instruction(at).has(Trait.CONDITIONAL | Trait.READS_FLAGS) ? FLAGS : 0);
    }

    public static long writes(MachineFunction code, int at) {
        Instruction instruction = code.instruction(at);
        return bit(code.operand(at, MachineFunction.RESULT))
                | (instruction == Instruction.XCHG ? bit(code.operand(at, MachineFunction.SECOND)) : 0)
                | (instruction.has(Trait.CALLS) ? VOLATILE : of(instruction.clobbers()))
                | (instruction.has(Trait.WRITES_FLAGS) ? FLAGS : 0);
    }

    public long before(int at) {
        return before[at] | reserved;
    }

    /** What is live on any of a block's edges. */
    public long atEnd(int block) {
        long live = reserved;
        for (int successor : code.successors(block)) {
            live |= before[code.start(successor)];
        }
        return live;
    }

    /** A block is taken up again only when a successor has gained a register, which it can do 33 times. */
    private void solve() {
        int[][] predecessors = code.predecessors();
        IntArrayList pending = new IntArrayList();
        boolean[] isPending = new boolean[code.blockCount()];
        for (int block = 0; block < code.blockCount(); block++) {
            pending.add(block);
            isPending[block] = true;
        }
        while (!pending.isEmpty()) {
            int block = pending.popInt();
            isPending[block] = false;
            long known = before[code.start(block)];
            long live = atEnd(block);
            for (int at = code.end(block) - 1; at >= code.start(block); at--) {
                live = (live & ~writes(code, at)) | reads(code, at);
                before[at] = live;
            }
            for (int i = 0; live != known && i < predecessors[block].length; i++) {
                if (!isPending[predecessors[block][i]]) {
                    isPending[predecessors[block][i]] = true;
                    pending.add(predecessors[block][i]);
                }
            }
        }
    }
}
