package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import org.jspecify.annotations.Nullable;

/** Runs the instructions that neither call nor end a block. */
final class Operations {
    private Operations() {}

    static void run(Frame frame) {
        Opcode opcode = frame.opcode();
        if (opcode.immediate() == Immediate.ACCESS || opcode.immediate() == Immediate.LANE_ACCESS) {
            new MemoryAccess(frame).run();
        } else if (opcode.has(Traits.CONSTANT)) {
            frame.finish(frame.instance().constant(opcode, frame.immediate(), frame.extra()));
        } else if (opcode.feature() == Feature.GARBAGE_COLLECTION) {
            Vector result = frame.instance()
                    .heap()
                    .run(opcode, (int) frame.immediate(), (int) frame.extra(), frame.operands(frame.operandCount()));
            frame.finish(result == null ? new Vector[0] : new Vector[] {result});
        } else if (Evaluator.defines(opcode)) {
            Vector[] operands = frame.operands(frame.operandCount());
            frame.finish(Evaluator.evaluate(opcode, frame.immediate(), frame.extra(), operands));
        } else if (opcode.feature() == Feature.RELAXED_SIMD) {
            frame.finish(RelaxedOperations.evaluate(opcode, frame.operands(frame.operandCount())));
        } else {
            Vector result = query(frame);
            if (result == null) {
                update(frame);
                frame.finish();
            } else {
                frame.finish(result);
            }
        }
    }

    /** The result of an operation on the instance's state, or null if it is one without a result. */
    private static @Nullable Vector query(Frame frame) {
        Instance instance = frame.instance();
        int index = (int) frame.immediate();
        return switch (frame.opcode()) {
            case REF_IS_NULL -> Vector.scalar(frame.operand(0).low() == Interpreter.NULL ? 1 : 0);
            case STACK_SLOT -> frame.allocateSlot();
            case GLOBAL_GET -> instance.global(index).value();
            case MEMORY_SIZE -> Vector.scalar(instance.memory(index).pageCount());
            case MEMORY_BYTES -> Vector.scalar(instance.memory(index).length());
            case MEMORY_BYTES_LESS -> Vector.scalar(instance.memory(index).length() - frame.unsignedOperand(0));
            case MEMORY_GROW -> Vector.scalar(instance.memory(index).grow(frame.unsignedOperand(0)));
            case TABLE_SIZE -> Vector.scalar(instance.table(index).size());
            case TABLE_GET -> Vector.scalar(instance.table(index).get(frame.unsignedOperand(0)));
            case TABLE_GROW ->
                Vector.scalar(instance.table(index).grow(frame.operand(0).low(), frame.unsignedOperand(1)));
            default -> null;
        };
    }

    private static void update(Frame frame) {
        Instance instance = frame.instance();
        int index = (int) frame.immediate();
        switch (frame.opcode()) {
            case ATOMIC_FENCE, POLL -> {}
            case TRAP_IF -> {
                if (frame.unsignedOperand(0) != 0) {
                    throw new Trap(Trap.Kind.values()[index]);
                }
            }
            case STACK_BEGIN, STACK_END -> frame.forgetSlot();
            case GLOBAL_SET -> instance.global(index).set(frame.operand(0));
            case DATA_DROP -> instance.dropData(index);
            case ELEM_DROP -> instance.dropElements(index);
            case TABLE_SET ->
                instance.table(index)
                        .fill(frame.unsignedOperand(0), frame.operand(1).low(), 1);
            case MEMORY_FILL, MEMORY_COPY, MEMORY_INIT, TABLE_FILL, TABLE_COPY, TABLE_INIT -> updateRange(frame);
            default -> throw new UnsupportedOperationException("the interpreter does not cover " + frame.opcode());
        }
    }

    private static void updateRange(Frame frame) {
        Instance instance = frame.instance();
        int first = (int) frame.immediate();
        int second = (int) frame.extra();
        long start = frame.unsignedOperand(0);
        long source = frame.unsignedOperand(1);
        long length = frame.unsignedOperand(2);
        switch (frame.opcode()) {
            case MEMORY_FILL -> instance.memory(first).fill(start, (byte) source, length);
            case MEMORY_COPY -> instance.memory(first).copy(start, instance.memory(second), source, length);
            case MEMORY_INIT -> instance.memory(second).initialize(start, instance.data(first), source, length);
            case TABLE_FILL -> instance.table(first).fill(start, source, length);
            case TABLE_COPY -> instance.table(first).copy(start, instance.table(second), source, length);
            default -> instance.table(second).initialize(start, instance.elements(first), source, length);
        }
    }
}
