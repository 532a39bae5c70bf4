package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One activation of a function: its values, and the instruction that it has reached. */
final class Frame {
    private static final byte UNDEFINED = (byte) 0xa5;

    private final Instance instance;
    private final Body body;
    private final Vector[] values;
    private int current;

    /** The stack pointer as the function found it, if it has made a stack slot. */
    private @Nullable Vector stackTop;

    Frame(Callee.Defined function, Vector[] arguments) {
        instance = function.instance();
        body = instance.body(function.index());
        values = new Vector[body.valueCount()];
        enter(Body.ENTRY, arguments);
    }

    static long unsigned(int type, Vector value) {
        return type == ValueType.I32 ? Integer.toUnsignedLong((int) value.low()) : value.low();
    }

    Instance instance() {
        return instance;
    }

    /** How many values the frame has room for. */
    int size() {
        return values.length;
    }

    Opcode opcode() {
        return body.opcode(current);
    }

    long immediate() {
        return body.immediate(current);
    }

    long extra() {
        return body.extra(current);
    }

    int operandCount() {
        return body.operandCount(current);
    }

    Vector operand(int index) {
        return values[body.operand(current, index)];
    }

    /** An integer operand, zero-extended. */
    long unsignedOperand(int index) {
        return unsigned(body.type(body.operand(current, index)), operand(index));
    }

    /** The first {@code count} operands. */
    Vector[] operands(int count) {
        Vector[] operands = new Vector[count];
        Arrays.setAll(operands, this::operand);
        return operands;
    }

    /** Gives the current instruction its results, and moves on. */
    void finish(Vector... results) {
        if (opcode().isTryCall()) {
            follow(0);
            pick(results);
            return;
        }
        if (results.length == 1 && body.type(current) != ValueType.TUPLE) {
            int type = body.type(current);
            boolean isNarrow = type == ValueType.I32 || type == ValueType.F32;
            values[current] = isNarrow ? Vector.scalar(results[0].lane(Integer.SIZE, 0)) : results[0];
        }
        current = body.next(current);
        pick(results);
    }

    private void pick(Vector[] results) {
        for (; opcode() == Opcode.RESULT; current = body.next(current)) {
            values[current] = results[(int) immediate()];
        }
    }

    /** Goes to the handler for an exception from the current instruction, if there is one. */
    boolean handle(Thrown exception, Vector reference) {
        int block = body.block(current);
        for (int i = Handlers.firstEdge(body, block);
                current == body.last(block) && i < body.successorCount(block);
                i++) {
            int start = body.first(body.successor(block, i));
            boolean takesAll = body.opcode(start) == Opcode.CATCH_ALL;
            if (takesAll || instance.tag((int) body.immediate(start)).equals(exception.tag())) {
                follow(i);
                finish(Stream.concat(takesAll ? Stream.empty() : exception.payload().stream(), Stream.of(reference))
                        .toArray(Vector[]::new));
                return true;
            }
        }
        return false;
    }

    /** Makes room for the current stack slot, which stays until {@link #releaseSlots}, and returns its address. */
    Vector allocateSlot() {
        Global pointer = stackPointer();
        stackTop = stackTop == null ? pointer.value() : stackTop;
        int type = body.type(current);
        long alignment = Math.max(StackSlots.alignment(body, current), StackSlots.STACK_ALIGNMENT);
        long address = (unsigned(type, pointer.value()) - Math.max(StackSlots.size(body, current), 1)) & -alignment;
        pointer.set(Vector.scalar(type == ValueType.I32 ? (int) address : address));
        return pointer.value();
    }

    /** Overwrites the current marker's slot, so that code that relies on its bytes goes wrong. */
    void forgetSlot() {
        instance.memory(0).fill(unsignedOperand(0), UNDEFINED, StackSlots.size(body, body.operand(current, 0)));
    }

    void releaseSlots() {
        if (stackTop != null) {
            stackPointer().set(stackTop);
        }
    }

    private Global stackPointer() {
        return instance.global(instance.program().stackPointer().orElseThrow());
    }

    /** Takes the edge that the current switch picks. */
    void followCase() {
        follow(body.successorFor(current, (int) operand(0).low()));
    }

    /** All arguments are read before any parameter is written, since a loop may pass its parameters to each other. */
    void follow(int successor) {
        int edge = body.edge(body.block(current), successor);
        Vector[] arguments = new Vector[body.argumentCount(edge)];
        Arrays.setAll(arguments, i -> values[body.argument(edge, i)]);
        enter(body.target(edge), arguments);
    }

    private void enter(int block, Vector[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            values[body.parameter(block, i)] = arguments[i];
        }
        current = body.first(block);
    }
}
