package dev.sinter.opt.memory;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Makes accesses to nearby fixed addresses count from one base, which a local can hold, so that each has an offset of
 * one byte in place of a whole address. The addresses are those within one data symbol, or plain numbers.
 */
public final class BaseSharer {
    private static final int NONE = Body.NONE;

    /** The offsets that take one byte. */
    private static final int WINDOW = 128;

    /** An access at {@code offset} from an anchor, which names its memory and any symbol. */
    private record Fixed(int access, long anchor, long offset) implements Comparable<Fixed> {
        @Override
        public int compareTo(Fixed other) {
            return anchor != other.anchor ? Long.compare(anchor, other.anchor) : Long.compare(offset, other.offset);
        }
    }

    private final Body body;
    private final Program program;

    /** Each access's position among them all, in reverse postorder. */
    private final int[] ranks;

    private final List<Fixed> accesses = new ArrayList<>();

    private BaseSharer(Body body, Program program) {
        this.body = body;
        this.program = program;
        ranks = new int[body.valueCount()];
    }

    public static void run(Body body, Program program) {
        BaseSharer pass = new BaseSharer(body, program);
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                if (body.opcode(instruction).isLoadOrStore()) {
                    pass.visit(instruction);
                }
            }
        }
        Collections.sort(pass.accesses);
        for (int first = 0; first < pass.accesses.size(); ) {
            List<Fixed> group = pass.windowFrom(first);
            first += pass.shareIfShorter(group) ? group.size() : pass.countAtSameAddress(group);
        }
    }

    private void visit(int access) {
        int address = body.operand(access, 0);
        long anchor = Immediates.withoutAlignmentOrLane(body.extra(access));
        if (body.opcode(address) == Opcode.DATA_ADDRESS && Immediates.symbol(anchor) == Immediates.NO_SYMBOL) {
            anchor |= body.extra(address);
        } else if (!Constants.isInteger(body, address)) {
            return;
        }
        long offset = body.immediate(address) + body.immediate(access);
        if ((body.immediate(address) | body.immediate(access)) >>> (Integer.SIZE - 1) == 0
                && offset + body.opcode(access).width() <= extentOf(anchor)) {
            ranks[access] = accesses.size();
            accesses.add(new Fixed(access, anchor, offset));
        }
    }

    /** How far from an anchor no sum wraps around. */
    private long extentOf(long anchor) {
        int symbol = Immediates.symbol(anchor);
        if (symbol == Immediates.NO_SYMBOL) {
            return Integer.MAX_VALUE;
        }
        return Immediates.base(anchor) == RelocationType.Base.ZERO
                        && program.dataSymbols().get(symbol) instanceof DataSymbol.InObject place
                ? place.size()
                : 0;
    }

    private List<Fixed> windowFrom(int first) {
        Fixed lowest = accesses.get(first);
        int end = first + 1;
        while (end < accesses.size()
                && accesses.get(end).anchor == lowest.anchor
                && accesses.get(end).offset - lowest.offset < WINDOW) {
            end++;
        }
        return accesses.subList(first, end);
    }

    private int countAtSameAddress(List<Fixed> group) {
        int count = 1;
        while (count < group.size() && group.get(count).offset == group.getFirst().offset) {
            count++;
        }
        return count;
    }

    private boolean shareIfShorter(List<Fixed> group) {
        Fixed lowest = group.getFirst();
        int symbol = Immediates.symbol(lowest.anchor);
        int type = body.type(body.operand(lowest.access, 0));
        Opcode opcode = symbol == Immediates.NO_SYMBOL ? Constants.opcode(type) : Opcode.DATA_ADDRESS;
        int baseSize = ByteSizes.of(opcode, lowest.offset);
        if (group.size() * (baseSize - ByteSizes.LOCAL_ACCESS) <= baseSize + ByteSizes.LOCAL_ACCESS) {
            return false;
        }
        long extra = symbol == Immediates.NO_SYMBOL ? 0 : Immediates.symbol(symbol, RelocationType.Base.ZERO);
        int base = body.create(opcode, type, 0, lowest.offset, extra);
        body.insertBefore(positionAbove(group), base);
        for (Fixed fixed : group) {
            long old = body.extra(fixed.access);
            long plain = Immediates.access(Immediates.memory(old), Immediates.alignment(old), Immediates.lane(old));
            body.setOperand(fixed.access, 0, base);
            body.setImmediates(fixed.access, fixed.offset - lowest.offset, plain);
        }
        return true;
    }

    /** The last instruction that dominates all the accesses. */
    private int positionAbove(List<Fixed> group) {
        int earliest = group.getFirst().access;
        int block = body.block(earliest);
        for (Fixed fixed : group) {
            earliest = ranks[fixed.access] < ranks[earliest] ? fixed.access : earliest;
            block = body.flow().dominators().common(block, body.block(fixed.access));
        }
        return body.block(earliest) == block ? earliest : body.last(block);
    }
}
