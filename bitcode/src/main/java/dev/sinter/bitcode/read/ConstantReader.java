package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads a block of constants. They may refer to later ones, so all are found before any is built. */
final class ConstantReader {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int C_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int OLD_GEP = 12;
    private static final int SELECT = 13;
    private static final int COMPARE = 17;
    private static final int OLD_INBOUNDS_GEP = 20;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int OLD_INRANGE_GEP = 24;
    private static final int POISON = 26;
    private static final int LOCAL_EQUIVALENT = 27;
    private static final int NO_CFI = 29;
    private static final int ASSEMBLY = 30;
    private static final int INRANGE_GEP = 31;
    private static final int GEP = 32;
    private static final int BYTE = 35;
    private static final int WIDE_BYTE = 36;

    /** An expression is evaluated as a tree at each use, however much of it is shared. */
    private static final int MAX_EXPRESSION_SIZE = 256;

    /** Aggregates nest as deep as their types, and expressions within them as deep as their size. */
    private static final int MAX_DEPTH = 1000;

    private record Unbuilt(Type type, Fields record) {}

    private final Tables tables;
    private final IntFunction<Value> earlier;
    private final int first;
    private final List<Unbuilt> records = new ArrayList<>();
    private final List<@Nullable Value> built = new ArrayList<>();
    private int depth;

    private ConstantReader(Tables tables, IntFunction<Value> earlier, int first) {
        this.tables = tables;
        this.earlier = earlier;
        this.first = first;
    }

    /** The block's constants, which are numbered from {@code first}; {@code earlier} gives the values before. */
    static List<Value> read(Block block, Tables tables, IntFunction<Value> earlier, int first) {
        ConstantReader reader = new ConstantReader(tables, earlier, first);
        Type type = Type.I32;
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            if (in.record().code() == SET_TYPE) {
                type = tables.type(in.record());
            } else {
                reader.records.add(new Unbuilt(type, in.record().keep()));
                reader.built.add(null);
            }
        }
        List<Value> constants = new ArrayList<>(reader.records.size());
        for (int i = 0; i < reader.records.size(); i++) {
            constants.add(reader.value(first + i));
        }
        return constants;
    }

    private Value value(int id) {
        if (id < first) {
            return earlier.apply(id);
        }
        Value value = built.get(id - first);
        if (value == null) {
            Unbuilt unbuilt = records.get(id - first);
            if (++depth > MAX_DEPTH) {
                throw unbuilt.record().malformed("a constant contains itself");
            }
            value = build(unbuilt.type(), unbuilt.record().keep());
            Shapes.requireSame("a constant", unbuilt.type(), value);
            depth--;
            built.set(id - first, value);
        }
        return value;
    }

    private Value operand(Fields record) {
        Value value = value(record.index((long) first + records.size(), "constant"));
        if (value instanceof Instruction instruction && instruction.number != Instruction.CONSTANT) {
            throw record.malformed("a constant depends on an argument");
        }
        return value;
    }

    private Value typedOperand(Fields record) {
        record.skip(1);
        return operand(record);
    }

    private Value build(Type type, Fields record) {
        if (type.kind() == Type.Kind.OTHER) {
            // It is refused where it is used.
            return new Constant.Undefined(type);
        }
        return switch (record.code()) {
            case NULL -> Constant.zero(type);
            case UNDEF, POISON -> new Constant.Undefined(type);
            case INTEGER, BYTE, WIDE_INTEGER, WIDE_BYTE, FLOAT -> number(type, record);
            case AGGREGATE -> aggregate(type, record);
            case STRING, C_STRING, DATA -> data(type, record);
            case LOCAL_EQUIVALENT, NO_CFI -> typedOperand(record);
            case BLOCK_ADDRESS -> {
                record.skip(2);
                yield Constant.Bits.of(tables.pointer(), record.next());
            }
            case ASSEMBLY -> {
                record.skip(2);
                yield new Constant.Assembly(tables.pointer(), record.sizedText(), record.sizedText());
            }
            default -> {
                Instruction expression = expression(type, record);
                spend(expression, MAX_EXPRESSION_SIZE);
                yield expression;
            }
        };
    }

    /** A number that has a vector's type is in each of its lanes. */
    private static Value number(Type type, Fields record) {
        boolean isFloat = record.code() == FLOAT;
        Shapes.require(type.isNumeric() && isFloat == type.scalar().isFloat(), "a number", type);
        BigInteger bits = BigInteger.valueOf(isFloat ? record.next() : record.signed());
        boolean isWide = record.code() == WIDE_INTEGER || record.code() == WIDE_BYTE || isFloat;
        bits = isWide ? Constant.Bits.of(Type.I64, bits).bits() : bits;
        for (int shift = Long.SIZE; record.hasMore() && shift < type.scalar().bits(); shift += Long.SIZE) {
            bits = bits.or(Constant.Bits.of(Type.I64, isFloat ? record.next() : record.signed())
                    .bits()
                    .shiftLeft(shift));
        }
        Value scalar = Constant.Bits.of(type.scalar(), bits);
        return type.isVector()
                ? new Constant.Aggregate(
                        type, Collections.nCopies(type.lanes(), scalar).toArray(new Value[0]))
                : scalar;
    }

    private Value aggregate(Type type, Fields record) {
        Value[] members = new Value[record.remaining()];
        Shapes.require((type.isAggregate() || type.isVector()) && type.count() == members.length, "an aggregate", type);
        for (int i = 0; i < members.length; i++) {
            members[i] = operand(record);
            Shapes.requireSame("a member", type.member(i), members[i]);
        }
        return new Constant.Aggregate(type, members);
    }

    private static Value data(Type type, Fields record) {
        int count = record.remaining() + (record.code() == C_STRING ? 1 : 0);
        Shapes.require((type.kind() == Type.Kind.ARRAY || type.isVector()) && type.count() == count, "data", type);
        Type element = type.member(0);
        long size = element.size();
        boolean isPlain = (element.isInteger() || element.isFloat()) && element.bits() == size * Byte.SIZE;
        Shapes.require(isPlain && size <= Long.BYTES && count * size < Integer.MAX_VALUE, "data", element);
        byte[] bytes = new byte[(int) (count * size)];
        for (int at = 0; record.hasMore(); ) {
            long field = record.next();
            for (int i = 0; i < size; i++) {
                bytes[at++] = (byte) (field >>> (i * Byte.SIZE));
            }
        }
        return new Constant.Data(type, bytes);
    }

    private Instruction expression(Type type, Fields record) {
        Instruction result = new Instruction(Instruction.CONSTANT, type);
        switch (record.code()) {
            case BINARY -> {
                Fields operation = record.keep();
                Value left = typedOperand(record);
                Value right = operand(record);
                result.define(Shapes.binary(operation, left, right), left, right).type = left.type();
            }
            case CAST -> {
                Fields operation = record.keep();
                record.skip(1);
                Value source = typedOperand(record);
                result.define(Shapes.conversion(operation, source.type(), type), source);
            }
            case SELECT -> {
                result.define(Op.SELECT, operand(record), operand(record), operand(record));
                result.type = Shapes.selection(result.operands);
            }
            case COMPARE -> {
                result.define(Op.COMPARE, typedOperand(record), operand(record));
                result.comparison = Shapes.comparison(record, result.operands[0], result.operands[1]);
                result.type = result.operands[0].type().withScalar(Type.BOOLEAN);
            }
            case GEP, INRANGE_GEP, OLD_GEP, OLD_INBOUNDS_GEP, OLD_INRANGE_GEP -> elementPointer(result, record);
            default -> throw Refusal.unsupported("the constant expression with the code " + record.code());
        }
        return result;
    }

    private void elementPointer(Instruction result, Fields record) {
        result.subject = tables.type(record);
        result.flags = Shapes.bounds(
                switch (record.code()) {
                    case OLD_GEP -> 0;
                    case OLD_INBOUNDS_GEP -> 1;
                    case OLD_INRANGE_GEP -> record.next() & 1;
                    default -> record.next();
                });
        if (record.code() == INRANGE_GEP) {
            AttributeReader.skipRange(record, record.next());
        }
        Value[] operands = new Value[record.remaining() / 2];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = typedOperand(record);
        }
        result.define(Op.GETELEMENTPTR, operands).type =
                Shapes.elementPointer(tables.pointer(), result.subject, operands);
    }

    /** What is left of a budget once each node of the tree has been counted. */
    private static int spend(Value value, int budget) {
        if (budget == 0) {
            throw Refusal.unsupported("a constant expression of more than " + MAX_EXPRESSION_SIZE + " terms");
        }
        int left = budget - 1;
        if (value instanceof Instruction expression) {
            for (Value operand : expression.operands) {
                left = spend(operand, left);
            }
        } else if (value instanceof Constant.Aggregate aggregate) {
            for (Value member : aggregate.members()) {
                left = spend(member, left);
            }
        }
        return left;
    }
}
