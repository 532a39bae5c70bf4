package dev.sinter.rules.compile;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.wasm.code.Opcode;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Writes operations on words, which are longs as the {@link Evaluator} has them. Analyses do little else, so the common
 * integer operations are written out, and only the others call the evaluator.
 */
final class Arithmetic {
    private static final ClassDesc OPCODE = ClassDesc.of(Opcode.class.getName());
    private static final ClassDesc EVALUATOR = ClassDesc.of(Evaluator.class.getName());

    private final CodeBuilder code;
    private final IntConsumer pushOperand;

    private Arithmetic(CodeBuilder code, IntConsumer pushOperand) {
        this.code = code;
        this.pushOperand = pushOperand;
    }

    /** Leaves the result on the stack. Every operand is pushed once, in order, on every path. */
    static void write(CodeBuilder code, Opcode opcode, IntConsumer pushOperand) {
        new Arithmetic(code, pushOperand).write(opcode);
    }

    private CodeBuilder write(Opcode opcode) {
        return switch (opcode) {
            case I32_AND, I64_AND -> longs().land();
            case I32_OR, I64_OR -> longs().lor();
            case I32_XOR, I64_XOR -> longs().lxor();
            case I32_ADD -> longs().ladd().l2i().i2l();
            case I64_ADD -> longs().ladd();
            case I32_SUB -> longs().lsub().l2i().i2l();
            case I64_SUB -> longs().lsub();
            case I32_SHL -> ints().ishl().i2l();
            case I64_SHL -> longs().l2i().lshl();
            case I32_SHR_S -> ints().ishr().i2l();
            case I64_SHR_S -> longs().l2i().lshr();
            case I32_SHR_U -> ints().iushr().i2l();
            case I64_SHR_U -> longs().l2i().lushr();
            case I32_CLZ ->
                push(0).l2i()
                        .invokestatic(CD_Integer, "numberOfLeadingZeros", toInt(CD_int))
                        .i2l();
            case I64_CLZ ->
                push(0).invokestatic(CD_Long, "numberOfLeadingZeros", toInt(CD_long))
                        .i2l();
            case I32_EQZ, I64_EQZ -> bit(push(0).lconst_0().lcmp()::ifeq);
            case I32_EQ, I64_EQ -> bit(longs().lcmp()::ifeq);
            case I32_NE, I64_NE -> bit(longs().lcmp()::ifne);
            case I32_LT_S, I64_LT_S -> bit(longs().lcmp()::iflt);
            case I32_GT_S, I64_GT_S -> bit(longs().lcmp()::ifgt);
            case I32_LE_S, I64_LE_S -> bit(longs().lcmp()::ifle);
            case I32_GE_S, I64_GE_S -> bit(longs().lcmp()::ifge);
            case I32_LT_U, I64_LT_U -> bit(unsigned().lcmp()::iflt);
            case I32_GT_U, I64_GT_U -> bit(unsigned().lcmp()::ifgt);
            case I32_LE_U, I64_LE_U -> bit(unsigned().lcmp()::ifle);
            case I32_GE_U, I64_GE_U -> bit(unsigned().lcmp()::ifge);
            case SELECT -> select();
            default -> evaluated(opcode);
        };
    }

    private CodeBuilder push(int operand) {
        pushOperand.accept(operand);
        return code;
    }

    private CodeBuilder longs() {
        push(0);
        return push(1);
    }

    private CodeBuilder ints() {
        push(0).l2i();
        return push(1).l2i();
    }

    /** Flipping the signs turns the unsigned order into the signed one. */
    private CodeBuilder unsigned() {
        push(0).loadConstant(Long.MIN_VALUE).lxor();
        return push(1).loadConstant(Long.MIN_VALUE).lxor();
    }

    private CodeBuilder bit(Consumer<Label> jumpIfSet) {
        Label set = code.newLabel();
        Label end = code.newLabel();
        jumpIfSet.accept(set);
        return code.lconst_0().goto_(end).labelBinding(set).lconst_1().labelBinding(end);
    }

    private CodeBuilder select() {
        Label dropTop = code.newLabel();
        longs();
        return push(2).l2i()
                .ifne(dropTop)
                .dup2_x2()
                .pop2()
                .labelBinding(dropTop)
                .pop2();
    }

    private CodeBuilder evaluated(Opcode opcode) {
        code.getstatic(OPCODE, opcode.name(), OPCODE);
        if (Objects.requireNonNull(opcode.signature()).parameters().length == 2) {
            longs();
        } else {
            push(0).lconst_0();
        }
        return code.invokestatic(EVALUATOR, "scalar", MethodTypeDesc.of(CD_long, OPCODE, CD_long, CD_long));
    }

    private static MethodTypeDesc toInt(ClassDesc parameter) {
        return MethodTypeDesc.of(CD_int, parameter);
    }
}
