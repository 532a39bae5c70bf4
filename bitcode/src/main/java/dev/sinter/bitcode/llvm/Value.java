package dev.sinter.bitcode.llvm;

/** What an instruction can have as an operand. */
public sealed interface Value permits Constant, Global, Instruction {
    Type type();
}
