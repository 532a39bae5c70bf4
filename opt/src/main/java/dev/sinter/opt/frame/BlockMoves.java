package dev.sinter.opt.frame;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;

/**
 * Spells out short copies and fills as loads and stores, where they are all that keeps a stack slot in memory.
 *
 * <p>All loads come first, so the blocks may overlap. The last piece is stored first, so a destination that is out of
 * bounds still traps before anything is written.
 */
public final class BlockMoves {
    private static final int MAX_BYTES = 64;
    private static final int MAX_BYTES_AT_O3 = 128;
    private static final long EVERY_BYTE = 0x0101_0101_0101_0101L;

    /** By the binary logarithm of their width. */
    private static final Opcode[] LOADS = {Opcode.I64_LOAD8_U, Opcode.I64_LOAD16_U, Opcode.I64_LOAD32_U, Opcode.I64_LOAD
    };

    private static final Opcode[] STORES = {Opcode.I64_STORE8, Opcode.I64_STORE16, Opcode.I64_STORE32, Opcode.I64_STORE
    };

    private final Body body;
    private final Program program;
    private final int maxBytes;

    private BlockMoves(Body body, Program program, Goal goal) {
        this.body = body;
        this.program = program;
        maxBytes = goal.level() == Level.O3 ? MAX_BYTES_AT_O3 : MAX_BYTES;
    }

    public static void expand(Body body, Program program, Goal goal) {
        BlockMoves pass = new BlockMoves(body, program, goal);
        Substitution results = new Substitution(body);
        for (int move : pass.choose()) {
            if (body.block(move) != Body.NONE) {
                pass.expand(move);
                results.replace(move, body.operand(move, 0));
                body.remove(move);
            }
        }
        results.apply();
    }

    /** A move between two slots may be listed twice. */
    private IntList choose() {
        SlotUses uses = new SlotUses(body);
        BitSet staysInMemory = new BitSet();
        for (SlotUses.Use use : uses.all()) {
            if (!uses.isAccess(use) && !isShortMove(use.user())) {
                staysInMemory.set(uses.slot(use));
            }
        }
        IntArrayList moves = new IntArrayList();
        for (SlotUses.Use use : uses.all()) {
            if (!uses.isAccess(use) && !staysInMemory.get(uses.slot(use))) {
                moves.add(use.user());
            }
        }
        return moves;
    }

    private boolean isShortMove(int instruction) {
        if (!is(instruction, Opcode.MEMORY_COPY, Promises.COPIES)
                && !is(instruction, Opcode.MEMORY_FILL, Promises.FILLS)) {
            return false;
        }
        int length = body.operand(instruction, 2);
        return Constants.isInteger(body, length) && body.immediate(length) > 0 && body.immediate(length) <= maxBytes;
    }

    /** Whether it is this operation on memory 0, or a call of a function that promises to do the same. */
    private boolean is(int instruction, Opcode bulk, int promise) {
        long index = body.immediate(instruction);
        return body.opcode(instruction) == Opcode.CALL
                ? program.functions().get((int) index).promises().has(promise)
                : body.opcode(instruction) == bulk && (index | body.extra(instruction)) == 0;
    }

    private void expand(int move) {
        int length = (int) body.immediate(body.operand(move, 2));
        int pattern = is(move, Opcode.MEMORY_FILL, Promises.FILLS) ? repeat(body.operand(move, 1), move) : Body.NONE;
        int position = move;
        for (int offset = 0, width; offset < length; offset += width) {
            width = Math.min(Integer.highestOneBit(length - offset), Long.BYTES);
            int kind = Integer.numberOfTrailingZeros(width);
            int value = pattern != Body.NONE
                    ? pattern
                    : at(offset, Edits.insert(body, position, LOADS[kind], ValueType.I64, body.operand(move, 1)));
            position = at(
                    offset, Edits.insert(body, position, STORES[kind], ValueType.VOID, body.operand(move, 0), value));
        }
    }

    private int at(int offset, int access) {
        body.setImmediates(access, offset, Immediates.access(0, 0, 0));
        return access;
    }

    private int repeat(int value, int position) {
        Arithmetic make = new Arithmetic(body, position);
        return make.multiply(make.apply(Opcode.I64_EXTEND_I32_U, make.and(value, make.like(value, 0xff))), EVERY_BYTE);
    }
}
