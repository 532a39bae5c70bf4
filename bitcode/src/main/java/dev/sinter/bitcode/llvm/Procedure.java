package dev.sinter.bitcode.llvm;

import java.util.List;

/**
 * The body of a function. Each block ends in a terminator, and the first is the entry.
 *
 * @param size a bound on the numbers of the arguments and instructions
 */
public record Procedure(
        List<Instruction> arguments, List<List<Instruction>> blocks, int size, DebugLocation.Resolver places) {
    public Instruction terminator(int block) {
        return blocks.get(block).getLast();
    }

    /** A block's first instruction that is not a phi. */
    public Instruction head(int block) {
        int position = 0;
        while (blocks.get(block).get(position).op == Op.PHI) {
            position++;
        }
        return blocks.get(block).get(position);
    }

    /** The block to which a call unwinds, or {@link Instruction#CALLER}. */
    public int unwindTarget(Instruction call) {
        List<Instruction> block = blocks.get(call.block);
        boolean isInvoked =
                block.getLast().op == Op.INVOKE && block.get(block.size() - 2).equals(call);
        return isInvoked ? block.getLast().unwindTarget() : Instruction.CALLER;
    }
}
