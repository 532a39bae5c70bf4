package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.intrinsic.Intrinsics;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes the branches that {@code __builtin_constant_p} and {@code __builtin_object_size} rule out. Programs count on
 * it: such an arm often calls a function that does not exist, to make an error of what would reach it.
 */
final class Foregone {
    private static final int MAX_DEPTH = 6;

    private Foregone() {}

    static void removeBranches(Procedure procedure) {
        if (!asksCompiler(procedure)) {
            return;
        }
        for (List<Instruction> block : procedure.blocks()) {
            Instruction branch = block.getLast();
            Constant.Bits condition =
                    branch.op == Op.BR && branch.operands.length > 0 ? evaluate(branch.operands[0], MAX_DEPTH) : null;
            if (condition != null) {
                branch.define(Op.BR).indices = new int[] {branch.indices[condition.unsigned() != 0 ? 0 : 1]};
            }
        }
    }

    private static boolean asksCompiler(Procedure procedure) {
        for (List<Instruction> block : procedure.blocks()) {
            for (Instruction instruction : block) {
                if (instruction.op == Op.CALL && Intrinsics.answer(instruction) != null) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Constant.@Nullable Bits evaluate(Value value, int depth) {
        if (!(value instanceof Instruction instruction)
                || depth == 0
                || !value.type().isInteger()) {
            return value instanceof Constant.Bits bits && bits.type().isInteger() ? bits : null;
        }
        if (instruction.op == Op.CALL || instruction.operands.length == 0) {
            return Intrinsics.answer(instruction);
        }
        Constant.Bits first = evaluate(instruction.operands[0], depth - 1);
        return switch (instruction.op) {
            case ZEXT, TRUNC -> first == null ? null : Constant.Bits.of(value.type(), first.bits());
            case SELECT ->
                first != null
                        ? evaluate(instruction.operands[first.unsigned() != 0 ? 1 : 2], depth - 1)
                        : agreed(instruction, depth);
            case AND, OR, XOR -> combine(instruction.op, first, evaluate(instruction.operands[1], depth - 1));
            case COMPARE -> compare(instruction.comparison, first, evaluate(instruction.operands[1], depth - 1));
            default -> null;
        };
    }

    private static Constant.@Nullable Bits agreed(Instruction select, int depth) {
        Constant.Bits ifTrue = evaluate(select.operands[1], depth - 1);
        Constant.Bits ifFalse = evaluate(select.operands[2], depth - 1);
        return ifTrue != null && ifFalse != null && ifTrue.bits().equals(ifFalse.bits()) ? ifTrue : null;
    }

    private static Constant.@Nullable Bits combine(Op op, Constant.@Nullable Bits left, Constant.@Nullable Bits right) {
        if (left == null || right == null) {
            Constant.Bits known = left != null ? left : right;
            boolean decides = known != null
                    && known.type().bits() == 1
                    && op != Op.XOR
                    && (known.unsigned() == 0) == (op == Op.AND);
            return decides ? known : null;
        }
        return Constant.Bits.of(
                left.type(),
                op == Op.AND
                        ? left.bits().and(right.bits())
                        : op == Op.OR
                                ? left.bits().or(right.bits())
                                : left.bits().xor(right.bits()));
    }

    private static Constant.@Nullable Bits compare(
            Comparison comparison, Constant.@Nullable Bits left, Constant.@Nullable Bits right) {
        if (left == null || right == null || left.type().bits() > Long.SIZE) {
            return null;
        }
        int order = comparison.isSigned()
                ? Long.compare(left.signed(), right.signed())
                : left.bits().compareTo(right.bits());
        boolean holds = switch (comparison.unsigned()) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case UGT -> order > 0;
            case UGE -> order >= 0;
            case ULT -> order < 0;
            default -> order <= 0;
        };
        return Constant.Bits.of(Type.BOOLEAN, holds ? 1 : 0);
    }
}
