package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Update;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Reads the instructions that compute values or touch memory. */
final class OperationReader {
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACTELEMENT = 6;
    private static final int INSERTELEMENT = 7;
    private static final int SHUFFLEVECTOR = 8;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VA_ARG = 23;
    private static final int EXTRACTVALUE = 26;
    private static final int INSERTVALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int FENCE = 36;
    private static final int ATOMIC_LOAD = 41;
    private static final int GETELEMENTPTR = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int CMPXCHG = 46;
    private static final int NEGATE = 56;
    private static final int FREEZE = 58;
    private static final int ATOMICRMW = 59;

    private static final int SINGLE_THREAD = 0;
    private static final List<Update> UPDATES = List.of(Update.values());

    private final Tables tables;
    private final LocalValues values;

    OperationReader(Tables tables, LocalValues values) {
        this.tables = tables;
        this.values = values;
    }

    static int floatFlags(long flags) {
        return (flags & 3) != 0 ? Instruction.NO_NANS : 0;
    }

    Instruction read(Fields record) {
        return switch (record.code()) {
            case BINARY -> binary(record);
            case NEGATE -> {
                Value operand = values.typed(record);
                Shapes.require(operand.type().scalar().isFloat(), Op.FNEG, operand.type());
                yield values.add(operand.type(), Op.FNEG, operand);
            }
            case CAST -> conversion(record);
            case COMPARE -> comparison(record);
            case SELECT -> selection(record);
            case FREEZE -> {
                Value operand = values.typed(record);
                yield values.add(operand.type(), Op.FREEZE, operand);
            }
            case GETELEMENTPTR -> elementPointer(record);
            case EXTRACTELEMENT, INSERTELEMENT -> element(record);
            case SHUFFLEVECTOR -> shuffle(record);
            case EXTRACTVALUE, INSERTVALUE -> member(record);
            case ALLOCA -> allocation(record);
            case LOAD, ATOMIC_LOAD -> load(record);
            case STORE, ATOMIC_STORE ->
                access(values.add(Type.VOID, Op.STORE, address(record), values.typed(record)), record);
            case CMPXCHG -> exchange(record);
            case ATOMICRMW -> update(record);
            case FENCE -> {
                record.skip(1);
                Instruction fence = values.add(Type.VOID, Op.FENCE);
                fence.flags = record.next() == SINGLE_THREAD ? 0 : Instruction.ATOMIC;
                yield fence;
            }
            case VA_ARG -> {
                record.skip(1);
                Value list = values.of(tables.pointer(), record);
                yield values.add(tables.type(record), Op.VA_ARG, list);
            }
            default -> throw Refusal.unsupported("the instruction with the code " + record.code());
        };
    }

    private Instruction binary(Fields record) {
        Value left = values.typed(record);
        Value right = values.of(left.type(), record);
        Instruction result = values.add(left.type(), Shapes.binary(record, left, right), left, right);
        result.flags = Shapes.wrapping(result.op, record.optional());
        return result;
    }

    private Instruction conversion(Fields record) {
        Value source = values.typed(record);
        Type type = tables.type(record);
        Instruction result = values.add(type, Shapes.conversion(record, source.type(), type), source);
        result.flags = Shapes.wrapping(result.op, record.optional());
        return result;
    }

    private Instruction comparison(Fields record) {
        Value left = values.typed(record);
        Value right = values.of(left.type(), record);
        Instruction result = values.add(left.type().withScalar(Type.BOOLEAN), Op.COMPARE, left, right);
        result.comparison = Shapes.comparison(record, left, right);
        result.flags = left.type().scalar().isFloat() ? floatFlags(record.optional()) : 0;
        return result;
    }

    private Instruction selection(Fields record) {
        Value ifTrue = values.typed(record);
        Value ifFalse = values.of(ifTrue.type(), record);
        Value[] operands = {values.typed(record), ifTrue, ifFalse};
        return values.add(Shapes.selection(operands), Op.SELECT, operands);
    }

    private Instruction elementPointer(Fields record) {
        int flags = Shapes.bounds(record.next());
        Type subject = tables.type(record);
        List<Value> list = new ArrayList<>(record.remaining());
        while (record.hasMore()) {
            list.add(values.typed(record));
        }
        Value[] operands = list.toArray(new Value[0]);
        Instruction result =
                values.add(Shapes.elementPointer(tables.pointer(), subject, operands), Op.GETELEMENTPTR, operands);
        result.subject = subject;
        result.flags = flags;
        return result;
    }

    private Instruction element(Fields record) {
        Value vector = values.typed(record);
        Type type = vector.type();
        Value lane = record.code() == INSERTELEMENT ? values.of(type.scalar(), record) : null;
        Value index = values.typed(record);
        Shapes.require(type.isVector() && index.type().isInteger(), "a lane", type, index.type());
        return lane == null
                ? values.add(type.scalar(), Op.EXTRACTELEMENT, vector, index)
                : values.add(type, Op.INSERTELEMENT, vector, lane, index);
    }

    /** The mask becomes indices, with -1 for a lane that is undefined. */
    private Instruction shuffle(Fields record) {
        Value first = values.typed(record);
        Value second = values.of(first.type(), record);
        Value mask = values.typed(record);
        Shapes.require(
                first.type().isVector() && mask.type().isVector() && mask instanceof Constant,
                Op.SHUFFLEVECTOR,
                first.type(),
                mask.type());
        Instruction result = values.add(mask.type().withScalar(first.type().scalar()), Op.SHUFFLEVECTOR, first, second);
        result.indices = new int[mask.type().lanes()];
        for (int i = 0; i < result.indices.length; i++) {
            long lane = ((Constant) mask).member(i) instanceof Constant.Bits bits ? bits.unsigned() : -1;
            result.indices[i] = lane >= 0 && lane < 2L * first.type().lanes() ? (int) lane : -1;
        }
        return result;
    }

    private Instruction member(Fields record) {
        Value aggregate = values.typed(record);
        Value inserted = record.code() == INSERTVALUE ? values.typed(record) : null;
        int[] path = new int[record.remaining()];
        Type member = aggregate.type();
        for (int i = 0; i < path.length; i++) {
            path[i] = (int) record.next();
            member = Shapes.member(member, path[i]);
        }
        Shapes.requireSame(Op.INSERTVALUE, member, inserted != null ? inserted : new Constant.Undefined(member));
        Instruction result = inserted == null
                ? values.add(member, Op.EXTRACTVALUE, aggregate)
                : values.add(aggregate.type(), Op.INSERTVALUE, aggregate, inserted);
        result.indices = path;
        return result;
    }

    private Instruction allocation(Fields record) {
        Type subject = tables.type(record);
        Value count = values.absolute(tables.type(record), record);
        Shapes.require(count.type().isInteger() && subject.kind() != Type.Kind.OTHER, Op.ALLOCA, subject, count.type());
        long flags = record.next();
        if (record.optional() != 0) {
            throw Refusal.unsupported("a local variable in another address space");
        }
        Instruction result = values.add(tables.pointer(), Op.ALLOCA, count);
        result.subject = subject;
        long alignment = Tables.alignment((flags & 0x1f) | (flags >>> 8 & 7) << 5);
        result.alignment = alignment == 0 ? subject.logAlignment() : Long.numberOfTrailingZeros(alignment);
        return result;
    }

    private Value address(Fields record) {
        Value address = values.typed(record);
        Shapes.requireSame("an address", tables.pointer(), address);
        return address;
    }

    private Instruction load(Fields record) {
        Value address = address(record);
        return access(values.add(tables.type(record), Op.LOAD, address), record);
    }

    private static Instruction access(Instruction access, Fields record) {
        access.alignment = Long.numberOfTrailingZeros(Math.max(Tables.alignment(record.next()), 1));
        boolean isAtomic = record.code() == ATOMIC_LOAD || record.code() == ATOMIC_STORE;
        access.flags = (record.next() != 0 ? Instruction.VOLATILE : 0) | (isAtomic ? Instruction.ATOMIC : 0);
        return access;
    }

    private Instruction exchange(Fields record) {
        Value address = address(record);
        Value expected = values.typed(record);
        Value replacement = values.of(expected.type(), record);
        Shapes.require(expected.type().isInteger(), Op.CMPXCHG, expected.type());
        return values.add(
                Type.struct(false, expected.type(), Type.BOOLEAN), Op.CMPXCHG, address, expected, replacement);
    }

    private Instruction update(Fields record) {
        Value address = address(record);
        Value operand = values.typed(record);
        Instruction result = values.add(operand.type(), Op.ATOMICRMW, address, operand);
        result.update = record.among(UPDATES, "atomic operation");
        boolean suits = result.update == Update.XCHG
                || result.update.isOnFloats() == operand.type().scalar().isFloat();
        Shapes.require(operand.type().isNumeric() && suits, Op.ATOMICRMW, operand.type());
        return result;
    }
}
