package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.F32;
import static dev.sinter.wasm.type.ValueType.F64;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.V128;
import static dev.sinter.wasm.type.ValueType.VOID;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import java.util.Objects;
import java.util.function.IntConsumer;

/** Writes instructions into a body, before one that is there or at the end of a block. */
public final class Builder {
    private final Body body;
    private int block = Body.ENTRY;
    private int position = Body.NONE;

    /** Starts at the end of the entry block. */
    public Builder(Body body) {
        this.body = body;
    }

    public Body body() {
        return body;
    }

    /** What is written from now on precedes the instruction, and has its location. */
    public void moveBefore(int instruction) {
        position = instruction;
        body.setCurrentLocation(body.location(instruction));
    }

    void moveToEnd(int newBlock) {
        block = newBlock;
        position = Body.NONE;
    }

    // Operations.

    public int emit(Opcode opcode, int type, long immediate, long extra, int... operands) {
        int instruction = body.create(opcode, type, operands.length, immediate, extra);
        body.setOperands(instruction, operands, 0);
        if (position == Body.NONE) {
            body.append(block, instruction);
        } else {
            body.insertBefore(position, instruction);
        }
        return instruction;
    }

    /** An operation that has one result and no immediates. */
    public int compute(Opcode opcode, int... operands) {
        return emit(opcode, Objects.requireNonNull(opcode.signature()).results()[0], 0, 0, operands);
    }

    /** One of two operations, as the first operand is an i32 or an i64. */
    int compute(Opcode narrow, Opcode wide, int... operands) {
        return compute(body.type(operands[0]) == I32 ? narrow : wide, operands);
    }

    /** A scalar constant with these bits. */
    public int constant(int type, long bits) {
        return emit(Constants.opcode(type), type, type == I32 || type == F32 ? (int) bits : bits, 0);
    }

    public int i64(long value) {
        return constant(I64, value);
    }

    /** An unsigned integer as an i64. */
    public int widen(int value) {
        if (body.type(value) == I64) {
            return value;
        }
        return body.opcode(value) == Opcode.I32_CONST ? i64(unsigned(value)) : compute(Opcode.I64_EXTEND_I32_U, value);
    }

    /** An i64 as an integer of this type. */
    int narrow(int value, int type) {
        return type == I64 ? value : compute(Opcode.I32_WRAP_I64, value);
    }

    /** The value of an integer constant, zero-extended. */
    private long unsigned(int constant) {
        long bits = body.immediate(constant);
        return body.type(constant) == I32 ? Integer.toUnsignedLong((int) bits) : bits;
    }

    public int plus(int wideValue, long addend) {
        return addend == 0 ? wideValue : compute(Opcode.I64_ADD, wideValue, i64(addend));
    }

    /** The product of an i64 and a power of two. */
    int times(int wideValue, int factor) {
        return compute(Opcode.I64_SHL, wideValue, i64(Integer.numberOfTrailingZeros(factor)));
    }

    int select(int condition, int ifTrue, int ifFalse) {
        return emit(Opcode.SELECT, body.type(ifTrue), 0, 0, ifTrue, ifFalse, condition);
    }

    // Traps.

    public void trapIf(int condition, Trap.Kind kind) {
        emit(Opcode.TRAP_IF, VOID, kind.ordinal(), 0, condition);
    }

    /** Traps unless {@code count} items from {@code start} lie within {@code length}, an i64. All are unsigned. */
    public void checkRange(int start, int count, int length, Trap.Kind kind) {
        if (body.type(start) == I32 && body.type(count) == I32) {
            boolean isConstant = Constants.isInteger(body, start) && Constants.isInteger(body, count);
            int end = isConstant
                    ? i64(unsigned(start) + unsigned(count))
                    : compute(Opcode.I64_ADD, widen(start), widen(count));
            trapIf(compute(Opcode.I64_GT_U, end, length), kind);
            return;
        }
        int wideCount = widen(count);
        trapIf(compute(Opcode.I64_GT_U, wideCount, length), kind);
        trapIf(compute(Opcode.I64_GT_U, widen(start), compute(Opcode.I64_SUB, length, wideCount)), kind);
    }

    // The instance, and absolute addresses.

    int instance() {
        return emit(Opcode.INSTANCE, I64, 0, 0);
    }

    int field(int type, int offset) {
        return emit(Opcode.INSTANCE_GET, type, offset, 0);
    }

    /** An address that was written before any code ran that reads it. */
    int constantField(int offset) {
        return emit(Opcode.INSTANCE_CONSTANT, I64, offset, 0);
    }

    void setField(int offset, int value) {
        emit(Opcode.INSTANCE_SET, VOID, offset, 0, value);
    }

    int load(int type, int address, int offset) {
        return access(loadOf(type), type, Expander.ABSOLUTE, offset, address);
    }

    void store(int address, int offset, int value) {
        access(storeOf(body.type(value)), VOID, Expander.ABSOLUTE, offset, address, value);
    }

    int access(Opcode opcode, int type, int memory, long offset, int... operands) {
        int alignment = Integer.numberOfTrailingZeros(opcode.width());
        return emit(opcode, type, offset, Immediates.access(memory, alignment, 0), operands);
    }

    static Opcode loadOf(int type) {
        return switch (type) {
            case I32 -> Opcode.I32_LOAD;
            case F32 -> Opcode.F32_LOAD;
            case F64 -> Opcode.F64_LOAD;
            case V128 -> Opcode.V128_LOAD;
            default -> Opcode.I64_LOAD;
        };
    }

    static Opcode storeOf(int type) {
        return switch (type) {
            case I32 -> Opcode.I32_STORE;
            case F32 -> Opcode.F32_STORE;
            case F64 -> Opcode.F64_STORE;
            case V128 -> Opcode.V128_STORE;
            default -> Opcode.I64_STORE;
        };
    }

    // Control. All but a call end the block, and so are for a builder that stands at the end of one.

    /** Calls a symbol that has no result and stays in the instance. */
    int call(int symbol, int... arguments) {
        return emit(Opcode.CALL, VOID, symbol, 0, arguments);
    }

    void giveBack(int... results) {
        emit(Opcode.RETURN, VOID, 0, 0, results);
    }

    void jump(int target, int... arguments) {
        emit(Opcode.JUMP, VOID, 0, 0);
        addEdge(target, arguments);
    }

    /** Only the first target gets the arguments. */
    void branch(int condition, int ifTrue, int ifFalse, int... arguments) {
        emit(Opcode.BRANCH, VOID, 0, 0, condition);
        addEdge(ifTrue, arguments);
        addEdge(ifFalse);
    }

    private void addEdge(int target, int... arguments) {
        int edge = body.addEdge(block, target);
        for (int argument : arguments) {
            body.addArgument(edge, argument);
        }
    }

    /** Writes a loop whose body gets each i64 from 0 up to {@code count}, and goes on after it. */
    void repeat(int count, IntConsumer writeBody) {
        int header = body.addBlock();
        int index = body.addParameter(header, I64);
        int inside = body.addBlock();
        jump(header, i64(0));
        moveToEnd(inside);
        writeBody.accept(index);
        jump(header, plus(index, 1));
        int after = body.addBlock();
        moveToEnd(header);
        branch(compute(Opcode.I64_LT_U, index, count), inside, after);
        moveToEnd(after);
    }
}
