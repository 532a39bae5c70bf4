package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Tests the sides of an {@code and} or {@code or} of comparisons one after the other. A processor branches or selects on
 * a comparison's flags at no further cost, whereas joining two takes a register and an instruction for each.
 */
public final class TestSplitter {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final int[] uses;

    /** Whether the value is a comparison, or is made from such by {@code and} and {@code or}. */
    private final boolean[] isTest;

    /** The branches and selects that may have a joined test. */
    private final IntArrayList pending = new IntArrayList();

    private TestSplitter(Body body) {
        this.body = body;
        uses = Uses.count(body);
        isTest = new boolean[body.valueCount()];
    }

    public static void run(Body body) {
        TestSplitter pass = new TestSplitter(body);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                pass.survey(value);
            }
        }
        while (!pass.pending.isEmpty()) {
            pass.visit(pass.pending.popInt());
        }
    }

    private void survey(int value) {
        Opcode opcode = body.opcode(value);
        isTest[value] = Negations.isComparison(opcode)
                || (isJoin(value) && isTest[body.operand(value, 0)] && isTest[body.operand(value, 1)]);
        boolean selectsInteger =
                opcode == Opcode.SELECT && (body.type(value) == ValueType.I32 || body.type(value) == ValueType.I64);
        if (opcode == Opcode.BRANCH || selectsInteger) {
            pending.add(value);
        }
    }

    private boolean isJoin(int value) {
        return body.opcode(value) == Opcode.I32_AND || body.opcode(value) == Opcode.I32_OR;
    }

    private void visit(int user) {
        int index = body.operandCount(user) - 1;
        int test = body.operand(user, index);
        if (!isTest[test] || uses[test] > 1) {
            return;
        }
        if (body.opcode(test) == Opcode.I32_EQZ && index == 0) {
            body.swapEdges(body.block(user));
        } else if (isJoin(test)) {
            pending.add(index == 0 ? splitBranch(user, test) : splitSelect(user, test));
        } else {
            return;
        }
        body.setOperand(user, index, body.operand(test, 0));
        body.remove(test);
        pending.add(user);
    }

    /** Returns the branch on the second side, which runs where the first decides nothing. */
    private int splitBranch(int branch, int join) {
        int block = body.block(branch);
        body.forgetHint(block);
        int next = body.addBlock();
        int second = body.copy(branch);
        body.setOperand(second, 0, body.operand(join, 1));
        body.append(next, second);
        Edits.copyEdge(body, next, body.edge(block, 0));
        Edits.copyEdge(body, next, body.edge(block, 1));
        body.redirect(body.edge(block, undecidedSide(join)), next);
        return second;
    }

    private int splitSelect(int select, int join) {
        int second = body.copy(select);
        body.setOperand(second, 2, body.operand(join, 1));
        body.insertBefore(select, second);
        body.setOperand(select, undecidedSide(join), second);
        return second;
    }

    /** The edge or operand that the first side of a join picks when the second still matters. */
    private int undecidedSide(int join) {
        return body.opcode(join) == Opcode.I32_AND ? 0 : 1;
    }
}
