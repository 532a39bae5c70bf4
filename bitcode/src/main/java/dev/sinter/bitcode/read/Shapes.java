package dev.sinter.bitcode.read;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.util.Arrays;

/** LLVM's rules for the types of operands, which instructions and constant expressions share. */
final class Shapes {
    private static final Op[] OPS = Op.values();
    private static final int INTEGER_OPERATIONS = Op.XOR.ordinal() + 1;

    // The casts that are not in the order of Op.
    private static final int POINTER_TO_INTEGER = 9;
    private static final int BITCAST = 11;
    private static final int ADDRESS_SPACE_CAST = 12;
    private static final int POINTER_TO_ADDRESS = 13;

    private Shapes() {}

    /** Refuses a type that means nothing in WebAssembly's memory, and otherwise what does not hold. */
    static void require(boolean holds, Object what, Type... types) {
        if (holds) {
            return;
        }
        for (Type type : types) {
            if (type.kind() == Type.Kind.OTHER) {
                throw Refusal.unsupported("the type " + type);
            }
        }
        throw Refusal.malformed(what + " does not suit the types " + Arrays.toString(types));
    }

    static void requireSame(Object what, Type expected, Value value) {
        if (!expected.matches(value.type())) {
            require(false, what, expected, value.type());
        }
    }

    static Op binary(Fields record, Value left, Value right) {
        Op op = OPS[record.index(INTEGER_OPERATIONS, "binary operation")];
        requireSame(op, left.type(), right);
        if (left.type().scalar().isInteger()) {
            return op;
        }
        Op onFloats = switch (op) {
            case ADD -> Op.FADD;
            case SUB -> Op.FSUB;
            case MUL -> Op.FMUL;
            case SDIV -> Op.FDIV;
            case SREM -> Op.FREM;
            default -> op;
        };
        require(onFloats != op && left.type().isNumeric(), op, left.type());
        return onFloats;
    }

    static Op conversion(Fields record, Type from, Type to) {
        int code = record.index(POINTER_TO_ADDRESS + 1, "cast");
        require(from.isNumeric() && to.isNumeric() && code != ADDRESS_SPACE_CAST, "a cast", from, to);
        if (code == BITCAST) {
            require(from.bits() == to.bits(), Op.BITCAST, from, to);
            return Op.BITCAST;
        }
        int growth = to.scalar().bits() - from.scalar().bits();
        boolean fromInteger = from.scalar().isInteger();
        boolean toInteger = to.scalar().isInteger();
        Op op = code < POINTER_TO_INTEGER
                ? OPS[Op.TRUNC.ordinal() + code]
                : growth == 0 ? Op.BITCAST : growth > 0 ? Op.ZEXT : Op.TRUNC;
        boolean suits = switch (op) {
            case TRUNC -> fromInteger && toInteger && growth < 0;
            case ZEXT, SEXT -> fromInteger && toInteger && growth > 0;
            case FPTOUI, FPTOSI -> !fromInteger && toInteger;
            case UITOFP, SITOFP -> fromInteger && !toInteger;
            case FPTRUNC -> !fromInteger && !toInteger && growth < 0;
            case FPEXT -> !fromInteger && !toInteger && growth > 0;
            default -> true;
        };
        require(suits && from.lanes() == to.lanes(), op, from, to);
        return op;
    }

    static Comparison comparison(Fields record, Value left, Value right) {
        requireSame(Op.COMPARE, left.type(), right);
        Comparison comparison =
                Comparison.of(record.next(), left.type().scalar().isInteger());
        require(comparison != null && left.type().isNumeric(), Op.COMPARE, left.type());
        return requireNonNull(comparison);
    }

    /** The type of a {@code select} whose condition comes first. */
    static Type selection(Value... operands) {
        Type condition = operands[0].type();
        Type type = operands[1].type();
        requireSame(Op.SELECT, type, operands[2]);
        requireSame(Op.SELECT, condition.isVector() ? type.withScalar(Type.BOOLEAN) : Type.BOOLEAN, operands[0]);
        return type;
    }

    /** The type of a {@code getelementptr}: a vector if any operand is one. */
    static Type elementPointer(Type pointer, Type subject, Value[] operands) {
        require(operands.length > 0, Op.GETELEMENTPTR);
        Type result = operands[0].type();
        require(result.scalar().matches(pointer), Op.GETELEMENTPTR, result);
        Type indexed = subject;
        for (int i = 1; i < operands.length; i++) {
            Type index = operands[i].type();
            boolean lanesAgree = !index.isVector() || !result.isVector() || index.lanes() == result.lanes();
            require(index.scalar().isInteger() && lanesAgree, Op.GETELEMENTPTR, result, index);
            result = index.isVector() ? index.withScalar(pointer) : result;
            if (i > 1 && indexed.kind() == Type.Kind.STRUCT) {
                Value field = index.isVector() && operands[i] instanceof Constant lanes ? lanes.member(0) : operands[i];
                requireSame("the index of a field", Type.I32, field);
                operands[i] = field;
                indexed = member(indexed, field instanceof Constant.Bits bits ? bits.unsigned() : -1);
            } else if (i > 1) {
                require(indexed.isAggregate() || indexed.isVector(), Op.GETELEMENTPTR, indexed);
                indexed = indexed.member(0);
            }
        }
        return result;
    }

    static Type member(Type aggregate, long index) {
        require(aggregate.isAggregate() && index >= 0 && index < aggregate.count(), "the index " + index, aggregate);
        return aggregate.member(index);
    }

    /** The flags of an addition, subtraction, multiplication, left shift or truncation; otherwise none. */
    static int wrapping(Op op, long flags) {
        boolean canWrap = op == Op.ADD || op == Op.SUB || op == Op.MUL || op == Op.SHL || op == Op.TRUNC;
        return canWrap ? (int) flags & (Instruction.NO_UNSIGNED_WRAP | Instruction.NO_SIGNED_WRAP) : 0;
    }

    /** The file's bits are for inbounds, for no signed wrap, and for no unsigned wrap. */
    static int bounds(long flags) {
        return ((flags & 1) != 0 ? Instruction.IN_BOUNDS : 0) | ((flags & 4) != 0 ? Instruction.NO_UNSIGNED_WRAP : 0);
    }
}
