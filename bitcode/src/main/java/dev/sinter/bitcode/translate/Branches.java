package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Value;

/**
 * Translates a conditional branch. LLVM's optimiser joins tests with {@code and} and {@code or}, and counts on the back
 * end to make a branch of each again: a processor fuses a comparison with a branch, but not with those.
 */
final class Branches {
    private static final int MAX_DEPTH = 4;

    private final Emitter emit;
    private final Terms terms;
    private final Usage usage;

    Branches(Emitter emit, Terms terms, Usage usage) {
        this.emit = emit;
        this.terms = terms;
        this.usage = usage;
    }

    void branch(Instruction branch, Emitter.Exit ifTrue, Emitter.Exit ifFalse) {
        split(branch.operands[0], branch, ifTrue, ifFalse, MAX_DEPTH);
    }

    private void split(Value condition, Instruction branch, Emitter.Exit ifTrue, Emitter.Exit ifFalse, int depth) {
        if (depth > 0
                && condition instanceof Instruction test
                && test.number != Instruction.CONSTANT
                && test.block == branch.block
                && usage.soleUser(test) != null) {
            boolean isSelect = test.op == Op.SELECT;
            boolean needsBoth = test.op == Op.AND || (isSelect && is(0, test.operands[2]));
            if (needsBoth || test.op == Op.OR || (isSelect && is(1, test.operands[1]))) {
                Emitter.Exit next = new Emitter.Exit(emit.body().addBlock());
                split(test.operands[0], branch, needsBoth ? next : ifTrue, needsBoth ? ifFalse : next, depth - 1);
                emit.moveTo(next.block());
                split(test.operands[isSelect && !needsBoth ? 2 : 1], branch, ifTrue, ifFalse, depth - 1);
                return;
            }
        }
        emit.branch(terms.value(condition), ifTrue, ifFalse);
    }

    private static boolean is(int number, Value value) {
        return value instanceof Constant.Bits bits && bits.unsigned() == number;
    }
}
