package dev.sinter.opt.facts;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.Traits;
import org.jspecify.annotations.Nullable;

/**
 * Turns an access at an index plus a constant, such as an array's address, into one at the index with the constant as
 * its offset. A sum wraps round and an offset does not, so the index's range must show that the sum never did.
 */
public final class IndexFolder {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Program program;
    private final Facts facts;
    private int @Nullable [] uses;

    private IndexFolder(Body body, Program program) {
        this.body = body;
        this.program = program;
        facts = Facts.of(body);
    }

    public static void run(Body body, Program program) {
        IndexFolder folder = new IndexFolder(body, program);
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                if (body.opcode(instruction).immediate() == Immediate.ACCESS) {
                    folder.visit(instruction);
                }
            }
        }
    }

    /** Folding pays only if the sum then goes. */
    private void visit(int access) {
        int sum = body.operand(access, 0);
        if (body.opcode(sum) != Opcode.I32_ADD || Immediates.symbol(body.extra(access)) != Immediates.NO_SYMBOL) {
            return;
        }
        int side = body.opcode(body.operand(sum, 1)).has(Traits.CONSTANT) ? 1 : 0;
        int constant = body.operand(sum, side);
        int index = body.operand(sum, 1 - side);
        long offset = body.immediate(access) + body.immediate(constant);
        long room = body.immediate(constant) < 0 || offset > Integer.MAX_VALUE ? 0 : room(access, constant, offset);
        if (room > 0 && hasOneUse(sum) && highest(index, body.block(access)) < room) {
            body.setOperand(access, 0, index);
            body.setImmediates(access, offset, body.extra(access) | body.extra(constant));
        }
    }

    /** The uses are those from before the first fold. */
    private boolean hasOneUse(int sum) {
        if (uses == null) {
            uses = Uses.count(body);
        }
        return uses[sum] == 1;
    }

    private long highest(int index, int block) {
        return Integer.toUnsignedLong((int) facts.table().umax(facts.rowIn(index, block)));
    }

    /** A bound below which no index makes the sum wrap. Layout may put an object anywhere, but not across the end. */
    private long room(int access, int constant, long offset) {
        if (body.opcode(constant) == Opcode.I32_CONST) {
            return (1L << Integer.SIZE) - body.immediate(constant);
        }
        long extra = body.extra(constant);
        if (body.opcode(constant) != Opcode.DATA_ADDRESS
                || Immediates.base(extra) != Base.ZERO
                || Immediates.memory(body.extra(access)) != 0
                || !(program.dataSymbols().get(Immediates.symbol(extra)) instanceof DataSymbol.InObject symbol)
                || offset >= symbol.size()) {
            return 0;
        }
        return symbol.size() - offset;
    }
}
