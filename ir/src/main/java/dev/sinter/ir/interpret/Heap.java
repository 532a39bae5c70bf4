package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The structures and arrays of one instance, and the operations on references to them. Nothing is ever collected. */
final class Heap {
    /** A reference to an object, or a small integer, has one of these bits above its number. */
    private static final long OBJECT = 1L << 62;

    private static final long SMALL = 1L << 61;

    private static final long MAX_LENGTH = 1 << 24;

    private record Thing(int type, Vector[] parts) {}

    private final Instance instance;
    private final Interpreter interpreter;
    private final Program program;
    private final Subtyping subtyping;
    private final List<Thing> things = new ArrayList<>();

    Heap(Instance instance, Interpreter interpreter) {
        this.instance = instance;
        this.interpreter = interpreter;
        program = instance.program();
        subtyping = new Subtyping(program.types());
    }

    /** The result of an operation of garbage collection, or null if it has none. */
    @Nullable
    Vector run(Opcode opcode, int type, int second, Vector[] operands) {
        long first = operands.length == 0 ? 0 : operands[0].low();
        return switch (opcode) {
            case STRUCT_NEW, ARRAY_NEW_FIXED -> add(type, operands);
            case STRUCT_NEW_DEFAULT -> add(type, filled(program.fields(type).size(), Vector.ZERO));
            case ARRAY_NEW -> add(type, filled(unsigned(operands[1]), operands[0]));
            case ARRAY_NEW_DEFAULT -> add(type, filled(unsigned(operands[0]), Vector.ZERO));
            case ARRAY_NEW_DATA, ARRAY_NEW_ELEM ->
                add(type, fromSegment(opcode, type, second, operands[0], operands[1]));
            case STRUCT_GET, STRUCT_GET_U, STRUCT_GET_S ->
                unpack(parts(first)[second], program.fields(type).get(second), opcode == Opcode.STRUCT_GET_S);
            case ARRAY_GET, ARRAY_GET_U, ARRAY_GET_S ->
                unpack(parts(first)[start(operands, 0, 1)], program.element(type), opcode == Opcode.ARRAY_GET_S);
            case ARRAY_LEN -> Vector.scalar(parts(first).length);
            case REF_EQ -> truth(first == operands[1].low());
            case REF_AS_NON_NULL -> Vector.scalar(notNull(first));
            case REF_TEST, REF_TEST_NULL -> truth(fits(first, type, opcode == Opcode.REF_TEST_NULL));
            case REF_CAST, REF_CAST_NULL -> {
                if (!fits(first, type, opcode == Opcode.REF_CAST_NULL)) {
                    throw new Trap(Trap.Kind.CAST_FAILURE);
                }
                yield operands[0];
            }
            case ANY_CONVERT_EXTERN, EXTERN_CONVERT_ANY -> operands[0];
            case REF_I31 -> Vector.scalar(SMALL | (first & Integer.MAX_VALUE));
            case I31_GET_U -> Vector.scalar(notNull(first) & Integer.MAX_VALUE);
            case I31_GET_S -> Vector.scalar((int) notNull(first) << 1 >> 1);
            default -> {
                write(opcode, type, second, operands);
                yield null;
            }
        };
    }

    private void write(Opcode opcode, int type, int second, Vector[] operands) {
        Vector[] parts = parts(operands[0].low());
        long count = unsigned(operands[operands.length - 1]);
        switch (opcode) {
            case STRUCT_SET -> parts[second] = operands[1];
            case ARRAY_SET -> parts[start(operands, 0, 1)] = operands[2];
            case ARRAY_FILL ->
                Arrays.fill(parts, start(operands, 0, count), (int) (unsigned(operands[1]) + count), operands[2]);
            case ARRAY_COPY ->
                System.arraycopy(
                        parts(operands[2].low()), start(operands, 2, count), parts, start(operands, 0, count), (int)
                                count);
            default -> {
                int start = start(operands, 0, count);
                System.arraycopy(
                        fromSegment(opcode, type, second, operands[2], operands[3]), 0, parts, start, (int) count);
            }
        }
    }

    /** The index that follows an array among the operands, once so many elements from there are known to exist. */
    private int start(Vector[] operands, int array, long count) {
        Sizes.checkRange(
                unsigned(operands[array + 1]), count, parts(operands[array].low()).length, Trap.Kind.ARRAY_BOUNDS);
        return (int) operands[array + 1].low();
    }

    private Vector[] fromSegment(Opcode opcode, int type, int segment, Vector offset, Vector length) {
        int start = (int) offset.low();
        if (opcode.immediate() == Immediate.TYPE_AND_ELEMENT) {
            long[] references = instance.elements(segment);
            Sizes.checkRange(unsigned(offset), unsigned(length), references.length, Trap.Kind.TABLE_BOUNDS);
            return Arrays.stream(references, start, start + (int) length.low())
                    .mapToObj(Vector::scalar)
                    .toArray(Vector[]::new);
        }
        int width = switch (program.element(type).type()) {
            case ValueType.I8 -> Byte.BYTES;
            case ValueType.I16 -> Short.BYTES;
            case ValueType.I32, ValueType.F32 -> Integer.BYTES;
            case ValueType.V128 -> 2 * Long.BYTES;
            default -> Long.BYTES;
        };
        byte[] bytes = instance.data(segment).toArray();
        Sizes.checkRange(unsigned(offset), unsigned(length) * width, bytes.length, Trap.Kind.MEMORY_BOUNDS);
        Vector[] parts = new Vector[(int) length.low()];
        Arrays.setAll(parts, i -> {
            ByteBuffer element = ByteBuffer.allocate(2 * Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes, start + i * width, width);
            return new Vector(element.getLong(0), element.getLong(Long.BYTES));
        });
        return parts;
    }

    boolean fits(long reference, int heapType, boolean takesNull) {
        if (reference == Interpreter.NULL) {
            return takesNull;
        }
        int top = HeapType.top(heapType, program.types());
        int own = top;
        if (top == HeapType.FUNCTION
                && interpreter.referent(reference) instanceof Callee.Defined function
                && function.instance().equals(instance)) {
            own = program.functionTypeIndex(function.index());
        } else if (top == HeapType.ANY && (reference & (OBJECT | SMALL)) != 0) {
            own = (reference & SMALL) != 0 ? HeapType.I31 : things.get((int) reference).type;
        }
        return subtyping.heapMatches(own, heapType);
    }

    private Vector add(int type, Vector[] parts) {
        things.add(new Thing(type, parts));
        return Vector.scalar(OBJECT | (things.size() - 1));
    }

    private Vector[] parts(long reference) {
        return things.get((int) notNull(reference)).parts;
    }

    private static long notNull(long reference) {
        if (reference == Interpreter.NULL) {
            throw new Trap(Trap.Kind.NULL_REFERENCE);
        }
        return reference;
    }

    private static Vector[] filled(long length, Vector value) {
        if (length > MAX_LENGTH) {
            throw new UnsupportedOperationException("the interpreter has no room for an array of " + length);
        }
        return Collections.nCopies((int) length, value).toArray(new Vector[0]);
    }

    private static Vector unpack(Vector value, CompositeType.Field field, boolean isSigned) {
        int bits = field.type() == ValueType.I8 ? Byte.SIZE : Short.SIZE;
        return field.isPacked() ? Vector.scalar(isSigned ? value.lane(bits, 0) : value.unsignedLane(bits, 0)) : value;
    }

    private static long unsigned(Vector value) {
        return Integer.toUnsignedLong((int) value.low());
    }

    private static Vector truth(boolean holds) {
        return Vector.scalar(holds ? 1 : 0);
    }
}
