package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import org.jspecify.annotations.Nullable;

/** Operations on whole packed vectors. Each gives null where WebAssembly has none, and lanes must be taken singly. */
public final class Vectors {
    private final Emitter emit;
    private final Body body;
    private final Lanes lanes;
    private final Shuffles shuffles;

    Vectors(Emitter emit, Lanes lanes, Shuffles shuffles) {
        this.emit = emit;
        this.body = emit.body();
        this.lanes = lanes;
        this.shuffles = shuffles;
    }

    private boolean isPacked(Type type) {
        return emit.target().isPacked(type);
    }

    /** The operation of this name, as in "min_s", for the shape of the operands, on each of their parts. */
    public @Nullable Term apply(String operation, Term... operands) {
        Type type = operands[0].type();
        Opcode opcode = isPacked(type) && operands[0].bits() > 1 ? Opcode.named(Lanes.shape(type) + operation) : null;
        return opcode == null ? null : eachPart(opcode, type, operands);
    }

    private Term eachPart(Opcode opcode, Type result, Term... operands) {
        int[] parts = new int[operands[0].parts().length];
        for (int part = 0; part < parts.length; part++) {
            int[] values = new int[operands.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = operands[i].parts()[operands[i].type().isVector() ? part : 0];
            }
            parts[part] = emit.op(opcode, values);
        }
        return new Term(result, parts);
    }

    @Nullable
    Term binary(Op op, Term left, Term right) {
        if (!isPacked(left.type())) {
            return null;
        }
        if (op.isBitwise()) {
            return eachPart(Opcodes.named("v128." + op), left.type(), left, right);
        }
        if (op.isShift()) {
            Term count = lanes.uniform(right);
            return count == null ? null : apply(Word.of(op).text(), left, count(count));
        }
        if (op == Op.MUL && left.bits() > Byte.SIZE) {
            return product(left, right);
        }
        return apply(left.type().scalar().isFloat() ? op.toString().substring(1) : op.toString(), left, right);
    }

    private Term count(Term scalar) {
        return scalar.bits() == Long.SIZE ? new Term(Type.I32, emit.op(Opcode.I32_WRAP_I64, scalar.value())) : scalar;
    }

    /** The product of two halves that were extended in the same way is one instruction. */
    private Term product(Term left, Term right) {
        String shape = Lanes.shape(left.type());
        int[] parts = new int[left.parts().length];
        for (int i = 0; i < parts.length; i++) {
            int first = left.parts()[i];
            int second = right.parts()[i];
            String name = body.opcode(first).text();
            parts[i] = body.opcode(first) == body.opcode(second) && name.startsWith(shape + "extend_")
                    ? emit.op(
                            Opcodes.named(name.replace("extend", "extmul")),
                            body.operand(first, 0),
                            body.operand(second, 0))
                    : emit.op(Opcodes.named(shape + "mul"), first, second);
        }
        return new Term(left.type(), parts);
    }

    @Nullable
    Term compare(String name, Term left, Term right) {
        Type result = left.type().withScalar(Type.BOOLEAN);
        Term mask = isPacked(result) ? apply(name, left, right) : null;
        return mask == null ? null : resize(mask, result, true);
    }

    @Nullable
    Term select(Term condition, Term ifTrue, Term ifFalse) {
        Type type = ifTrue.type();
        return isPacked(type) && isPacked(condition.type())
                ? eachPart(Opcode.V128_BITSELECT, type, ifTrue, ifFalse, resize(condition, type, true))
                : null;
    }

    private Term resize(Term vector, Type to, boolean isSigned) {
        return new Term(
                to,
                shuffles.resize(
                        vector.parts(), to.lanes(), Target.laneBits(vector.type()), Target.laneBits(to), isSigned));
    }

    /** Not to or from booleans, other than a sign extension. Conversions to integers saturate. */
    public @Nullable Term convert(Op op, Term vector, Type to) {
        if (!isPacked(vector.type()) || !isPacked(to)) {
            return null;
        }
        if (op == Op.TRUNC || op == Op.ZEXT || op == Op.SEXT) {
            return resize(vector, to, op == Op.SEXT);
        }
        boolean hasDoubles = Math.max(vector.bits(), to.scalar().bits()) == Double.SIZE;
        int integerBits = (to.scalar().isFloat() ? vector.type() : to).scalar().bits();
        boolean resizesFloats = op == Op.FPEXT || op == Op.FPTRUNC;
        if ((hasDoubles && to.lanes() > 2) || (!resizesFloats && integerBits != Integer.SIZE)) {
            return null;
        }
        Opcode opcode = switch (op) {
            case FPEXT -> Opcode.F64X2_PROMOTE_LOW_F32X4;
            case FPTRUNC -> Opcode.F32X4_DEMOTE_F64X2_ZERO;
            case SITOFP -> hasDoubles ? Opcode.F64X2_CONVERT_LOW_I32X4_S : Opcode.F32X4_CONVERT_I32X4_S;
            case UITOFP -> hasDoubles ? Opcode.F64X2_CONVERT_LOW_I32X4_U : Opcode.F32X4_CONVERT_I32X4_U;
            case FPTOSI -> hasDoubles ? Opcode.I32X4_TRUNC_SAT_F64X2_S_ZERO : Opcode.I32X4_TRUNC_SAT_F32X4_S;
            case FPTOUI -> hasDoubles ? Opcode.I32X4_TRUNC_SAT_F64X2_U_ZERO : Opcode.I32X4_TRUNC_SAT_F32X4_U;
            default -> throw new IllegalArgumentException(op + " does not convert lanes");
        };
        return eachPart(opcode, to, vector);
    }
}
