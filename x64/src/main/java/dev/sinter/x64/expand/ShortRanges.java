package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.V128;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * Turns {@code memory.copy} and {@code memory.fill} of a few bytes into WebAssembly's own loads and stores.
 *
 * <p>All loads come first, since the ranges may overlap. The first store then reaches the last byte: if it succeeds so
 * do the others, and if it traps nothing has been written.
 */
public final class ShortRanges {
    /** Eight vector registers. */
    private static final int MAX_BYTES = 128;

    private static final int VECTOR_BYTES = 16;
    private static final long ONE_IN_EACH_BYTE = 0x0101_0101_0101_0101L;

    private ShortRanges() {}

    /** Whether the instruction is a copy or fill that {@link #spellOut} takes. */
    public static boolean isShort(Body body, int instruction) {
        Opcode opcode = body.opcode(instruction);
        if (opcode != Opcode.MEMORY_COPY && opcode != Opcode.MEMORY_FILL) {
            return false;
        }
        int count = body.operand(instruction, 2);
        return Constants.isInteger(body, count) && body.immediate(count) > 0 && body.immediate(count) <= MAX_BYTES;
    }

    /** Replaces the instruction, and returns the first of those that now stand for it. */
    public static int spellOut(Builder out, int instruction) {
        Body body = out.body();
        int before = body.previous(instruction);
        int block = body.block(instruction);
        out.moveBefore(instruction);
        int length = (int) body.immediate(body.operand(instruction, 2));
        int width = Math.min(VECTOR_BYTES, Integer.highestOneBit(length));
        int[] pieces = new int[Math.ceilDiv(length, width)];
        for (int piece = pieces.length - 1; piece >= 0; piece--) {
            int bytes = pieceWidth(piece, width, length);
            boolean repeats = piece + 1 < pieces.length && bytes == pieceWidth(piece + 1, width, length);
            if (body.opcode(instruction) == Opcode.MEMORY_COPY) {
                int offset = Math.min(piece * width, length - bytes);
                pieces[piece] = out.access(
                        load(bytes), type(bytes), (int) body.extra(instruction), offset, body.operand(instruction, 1));
            } else {
                pieces[piece] = repeats ? pieces[piece + 1] : pattern(out, body.operand(instruction, 1), type(bytes));
            }
        }
        for (int piece = pieces.length - 1; piece >= 0; piece--) {
            int bytes = pieceWidth(piece, width, length);
            int offset = Math.min(piece * width, length - bytes);
            int memory = (int) body.immediate(instruction);
            out.access(store(bytes), ValueType.VOID, memory, offset, body.operand(instruction, 0), pieces[piece]);
        }
        body.remove(instruction);
        return before == Body.NONE ? body.first(block) : body.next(before);
    }

    /** The last piece is the narrowest that covers the rest, and may overlap the one before. */
    private static int pieceWidth(int piece, int width, int length) {
        return Math.min(width, Integer.highestOneBit(2 * (length - piece * width) - 1));
    }

    private static int pattern(Builder out, int value, int type) {
        Body body = out.body();
        if (Constants.isInteger(body, value)) {
            long bits = (body.immediate(value) & 0xff) * ONE_IN_EACH_BYTE;
            return type == V128 ? out.emit(Opcode.V128_CONST, V128, bits, bits) : out.constant(type, bits);
        }
        if (type == V128) {
            return out.compute(Opcode.I8X16_SPLAT, value);
        }
        int low = out.compute(Opcode.I32_AND, value, out.constant(I32, 0xff));
        int factor = out.constant(type, ONE_IN_EACH_BYTE);
        return out.compute(Opcode.I32_MUL, Opcode.I64_MUL, type == I32 ? low : out.widen(low), factor);
    }

    private static int type(int bytes) {
        return bytes == VECTOR_BYTES ? V128 : bytes == Long.BYTES ? I64 : I32;
    }

    private static Opcode load(int bytes) {
        return bytes == 1 ? Opcode.I32_LOAD8_U : bytes == 2 ? Opcode.I32_LOAD16_U : Builder.loadOf(type(bytes));
    }

    private static Opcode store(int bytes) {
        return bytes == 1 ? Opcode.I32_STORE8 : bytes == 2 ? Opcode.I32_STORE16 : Builder.storeOf(type(bytes));
    }
}
