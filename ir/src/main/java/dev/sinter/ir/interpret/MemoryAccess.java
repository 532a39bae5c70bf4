package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import java.util.function.IntToLongFunction;

/**
 * One load, store or atomic operation. There is a single thread, so nothing ever waits or is woken.
 *
 * <p>What an access does follows from its name and width in the opcode table.
 */
final class MemoryAccess {
    private static final int VECTOR_BYTES = 16;
    private static final long NOT_EQUAL = 1;
    private static final long TIMED_OUT = 2;

    private final Frame frame;
    private final Opcode opcode;
    private final Memory memory;
    private final int width;
    private final long address;

    MemoryAccess(Frame frame) {
        this.frame = frame;
        opcode = frame.opcode();
        memory = frame.instance().memory(Immediates.memory(frame.extra()));
        width = opcode.width();
        long offset = frame.immediate();
        if (Immediates.symbol(frame.extra()) != Immediates.NO_SYMBOL) {
            long sum = offset + frame.instance().address(IndexSpace.SYMBOL, frame.extra());
            offset = Frame.unsigned(memory.type().limits().addressType(), Vector.scalar(sum));
        }
        long base = frame.unsignedOperand(0);
        // No memory reaches 2^63, and a sum of two addresses below that cannot wrap.
        address = base < 0 || offset < 0 ? Long.MIN_VALUE : base + offset;
    }

    void run() {
        if (opcode.feature() == Feature.ATOMICS && address % width != 0) {
            throw new Trap(Trap.Kind.UNALIGNED_ATOMIC);
        }
        memory.check(address, width);
        if (opcode.text().contains(".store")) {
            store(frame.operand(1));
            frame.finish();
        } else if (opcode.feature() == Feature.SIMD) {
            frame.finish(loadVector());
        } else if (opcode.feature() == Feature.ATOMICS) {
            frame.finish(Vector.scalar(atomic(memory.load(address, width))));
        } else {
            frame.finish(Vector.scalar(extend(width * Byte.SIZE, 0)));
        }
    }

    private void store(Vector value) {
        if (width == VECTOR_BYTES) {
            memory.store(address, Long.BYTES, value.low());
            memory.store(address + Long.BYTES, Long.BYTES, value.high());
        } else {
            memory.store(address, width, value.lane(width * Byte.SIZE, Immediates.lane(frame.extra())));
        }
    }

    /** One lane of the bytes at the address, with the extension that the operation names. */
    private long extend(int laneWidth, int lane) {
        Vector loaded = Vector.scalar(memory.load(address, width));
        return opcode.text().endsWith("_s") ? loaded.lane(laneWidth, lane) : loaded.unsignedLane(laneWidth, lane);
    }

    private Vector loadVector() {
        int bits = width * Byte.SIZE;
        return switch (opcode) {
            case V128_LOAD ->
                new Vector(memory.load(address, Long.BYTES), memory.load(address + Long.BYTES, Long.BYTES));
            case V128_LOAD32_ZERO, V128_LOAD64_ZERO -> Vector.scalar(memory.load(address, width));
            case V128_LOAD8X8_S, V128_LOAD8X8_U -> widened(Byte.SIZE);
            case V128_LOAD16X4_S, V128_LOAD16X4_U -> widened(Short.SIZE);
            case V128_LOAD32X2_S, V128_LOAD32X2_U -> widened(Integer.SIZE);
            case V128_LOAD8_SPLAT, V128_LOAD16_SPLAT, V128_LOAD32_SPLAT, V128_LOAD64_SPLAT ->
                ofLanes(bits, _ -> memory.load(address, width));
            default -> frame.operand(1).withLane(bits, Immediates.lane(frame.extra()), memory.load(address, width));
        };
    }

    private Vector widened(int laneWidth) {
        return ofLanes(2 * laneWidth, lane -> extend(laneWidth, lane));
    }

    private static Vector ofLanes(int laneWidth, IntToLongFunction lanes) {
        Vector vector = Vector.ZERO;
        for (int lane = 0; lane < Vector.BITS / laneWidth; lane++) {
            vector = vector.withLane(laneWidth, lane, lanes.applyAsLong(lane));
        }
        return vector;
    }

    private long atomic(long old) {
        if (frame.operandCount() == 1) {
            return old;
        }
        long operand = frame.operand(1).unsignedLane(width * Byte.SIZE, 0);
        return switch (opcode) {
            case MEMORY_ATOMIC_NOTIFY -> 0;
            case MEMORY_ATOMIC_WAIT32, MEMORY_ATOMIC_WAIT64 -> {
                if (!memory.type().limits().shared()) {
                    throw new Trap(Trap.Kind.UNSHARED_MEMORY);
                }
                yield old == operand ? TIMED_OUT : NOT_EQUAL;
            }
            default -> {
                memory.store(address, width, modify(old, operand));
                yield old;
            }
        };
    }

    private long modify(long old, long operand) {
        String name = opcode.text();
        return switch (name.substring(name.lastIndexOf('.') + 1).replace("_u", "")) {
            case "add" -> old + operand;
            case "sub" -> old - operand;
            case "and" -> old & operand;
            case "or" -> old | operand;
            case "xor" -> old ^ operand;
            case "xchg" -> operand;
            case "cmpxchg" -> old == operand ? frame.operand(2).low() : old;
            default -> throw new IllegalArgumentException(name + " does not read, modify and write");
        };
    }
}
