package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.OPERANDS;
import static dev.sinter.x64.machine.MachineFunction.RESULT;

import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The web of each virtual register. Parameters and constants that nothing reads have none. */
final class Webs {
    private final @Nullable Web[] webs;
    private final UnionFind sets;
    private final List<Web> all = new ArrayList<>();

    Webs(int registerCount) {
        webs = new Web[registerCount];
        sets = new UnionFind(registerCount);
    }

    void add(int register, Web web) {
        webs[register] = web;
    }

    boolean has(int register) {
        return register >= 0 && webs[register] != null;
    }

    Web of(int register) {
        return Objects.requireNonNull(webs[sets.find(register)]);
    }

    /** Makes one web of two registers' webs, unless they are ever live together. */
    boolean tryJoin(int one, int other) {
        if (!has(one) || !has(other) || of(one).isRecomputed() || of(other).isRecomputed()) {
            return false;
        }
        Ranges larger = of(one).whole.ranges;
        Ranges smaller = of(other).whole.ranges;
        if (larger == smaller) {
            return true;
        }
        if (larger.count() < smaller.count()) {
            return tryJoin(other, one);
        }
        if (of(one).registerClass != of(other).registerClass || larger.overlaps(smaller)) {
            return false;
        }
        larger.addAll(smaller);
        sets.join(one, other);
        return true;
    }

    boolean areJoined(int one, int other) {
        return has(one) && has(other) && sets.find(one) == sets.find(other);
    }

    /** Every web, in the order of first use, once uses are collected. */
    List<Web> all() {
        return all;
    }

    /** Tells each web its uses. Webs are not joined after this. */
    void collectUses(Operands operands, Positions positions) {
        MachineFunction code = operands.code();
        for (int block = 0; block < code.blockCount(); block++) {
            for (int at = code.start(block); at < code.end(block); at++) {
                collectOperands(operands, at, Positions.step(block, at));
            }
            int[] arguments = code.arguments(block);
            for (int i = 0; i < arguments.length; i++) {
                int parameter = code.parameters(code.successors(block)[0])[i];
                if (has(parameter) && !areJoined(parameter, arguments[i])) {
                    add(parameter, Use.of(positions.terminator(block), Use.WRITES, arguments[i]));
                    if (!operands.isRecomputed(arguments[i])) {
                        add(arguments[i], Use.of(positions.terminator(block), Use.READS, parameter));
                    }
                }
            }
        }
    }

    private void collectOperands(Operands operands, int at, int step) {
        MachineFunction code = operands.code();
        int result = code.operand(at, RESULT);
        int first = code.operand(at, FIRST);
        boolean isCopy = code.instruction(at) == Instruction.COPY;
        boolean isJoined = areJoined(result, first);
        if (isCopy && isJoined) {
            return;
        }
        boolean hasPartner = operands.copiesFirst(at) && !isJoined;
        for (int slot = FIRST; slot < OPERANDS; slot++) {
            if (operands.isRead(at, slot)) {
                int flags = operands.mayBeOnStack(at, slot) ? Use.READS : Use.READS | Use.NEEDS_REGISTER;
                add(code.operand(at, slot), Use.of(step, flags, slot == FIRST && hasPartner ? result : NONE));
            }
        }
        if (has(result)) {
            int flags = operands.isRecomputed(result) ? Use.IS_RECIPE : isCopy ? 0 : Use.NEEDS_REGISTER;
            add(result, Use.of(step, Use.WRITES | flags, hasPartner ? first : NONE));
        }
    }

    private void add(int register, long use) {
        Web web = of(register);
        if (web.whole.useCount() == 0) {
            web.whole.ranges.joinNeighbours();
            all.add(web);
        }
        web.whole.addUse(use);
    }
}
