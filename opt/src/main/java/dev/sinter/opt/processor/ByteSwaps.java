package dev.sinter.opt.processor;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * Finds the shifts and masks with which WebAssembly reverses an integer's bytes, however they are arranged. Each value
 * gets a <em>recipe</em>: for each of its bytes, the set of bytes of one source that are or-ed together in it.
 */
public final class ByteSwaps {
    /** Byte {@code i} has bit {@code i}, so the operations that move bytes do to a recipe what they do to a value. */
    private static final long IDENTITY = 0x8040_2010_0804_0201L;

    private final Body body;
    private final Substitution substitution;

    /** One more than the source of each value that has a recipe other than itself. */
    private final int[] sources;

    private final long[] recipes;

    private ByteSwaps(Body body) {
        this.body = body;
        substitution = new Substitution(body);
        sources = new int[body.valueCount()];
        recipes = new long[body.valueCount()];
    }

    /** What the swaps replace is left for dead-code removal. */
    public static void run(Body body) {
        ByteSwaps pass = new ByteSwaps(body);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                pass.visit(value);
            }
        }
        pass.substitution.apply();
    }

    private void visit(int value) {
        Opcode opcode = body.opcode(value);
        switch (opcode) {
            case I32_OR, I64_OR -> {
                int a = body.operand(value, 0);
                int b = body.operand(value, 1);
                if (source(a) == source(b)) {
                    record(value, source(a), recipe(a) | recipe(b));
                }
            }
            case I32_AND, I64_AND, I32_SHL, I64_SHL, I32_SHR_U, I64_SHR_U, I32_ROTL, I64_ROTL, I32_ROTR, I64_ROTR -> {
                int a = body.operand(value, 0);
                int b = body.operand(value, 1);
                if (Constants.isInteger(body, b) && keepsBytesWhole(opcode, body.immediate(b))) {
                    record(value, source(a), Evaluator.scalar(opcode, recipe(a), body.immediate(b)));
                }
            }
            default -> {}
        }
    }

    private static boolean keepsBytesWhole(Opcode opcode, long constant) {
        boolean isMask = opcode == Opcode.I32_AND || opcode == Opcode.I64_AND;
        return isMask ? (constant & 0x0101_0101_0101_0101L) * 0xff == constant : constant % Byte.SIZE == 0;
    }

    private int source(int value) {
        return sources[value] == 0 ? value : sources[value] - 1;
    }

    /** Like the value itself, an i32's recipe is sign-extended; its bit 31 is never set. */
    private long recipe(int value) {
        if (sources[value] != 0) {
            return recipes[value];
        }
        int bytes = switch (body.opcode(value)) {
            case I32_LOAD16_U, I64_LOAD16_U -> Short.BYTES;
            case I64_LOAD32_U, I64_EXTEND_I32_U -> Integer.BYTES;
            default -> widthOf(value);
        };
        return IDENTITY & (-1L >>> (Long.SIZE - Byte.SIZE * bytes));
    }

    private int widthOf(int value) {
        return body.type(value) == ValueType.I32 ? Integer.BYTES : Long.BYTES;
    }

    /** The swap of a value's low half or quarter is that of the whole, shifted down. */
    private void record(int value, int source, long recipe) {
        sources[value] = source + 1;
        recipes[value] = recipe;
        int width = widthOf(value);
        for (int bytes = width; bytes >= Short.BYTES; bytes /= 2) {
            if (recipe == Long.reverseBytes(IDENTITY) >>> (Long.SIZE - Byte.SIZE * bytes)) {
                Arithmetic make = new Arithmetic(body, value);
                int swap = make.apply(width == Long.BYTES ? Opcode.I64_BYTE_SWAP : Opcode.I32_BYTE_SWAP, source);
                substitution.replace(value, make.shiftUnsigned(swap, Byte.SIZE * (width - bytes)));
            }
        }
    }
}
