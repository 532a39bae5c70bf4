package dev.sinter.bitcode.llvm;

import java.util.List;

/**
 * The body of a function. Each block ends in a terminator, and the first is the entry.
 *
 * @param size a bound on the numbers of the arguments and instructions
 */
public record Procedure(List<Instruction> arguments, List<List<Instruction>> blocks, int size) {
    public Instruction terminator(int block) {
        return blocks.get(block).getLast();
    }
}
