package dev.sinter.opt.spell;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Context;
import dev.sinter.opt.flow.DeadCode;
import dev.sinter.opt.rulebook.BodyTerms;
import dev.sinter.rules.Matcher;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Set;

/**
 * Applies the spellings: rules whose results are shorter, but slower or harder to analyse, such as {@code clz} for a
 * test of the sign. They come last in a round, so that the other passes have had the plain form.
 *
 * <p>There is no choice by cost. A pattern sees only into values that nothing else uses, so all that it matches goes
 * away, and the first spelling that matches is taken.
 */
public final class Speller extends BodyTerms {
    private final Matcher spellings;
    private final Set<Feature> features;
    private final Substitution substitution;
    private int[] uses;
    private int subject;
    private int replacement;

    /** Whether the spelling being made needs a feature that the output may not use. */
    private boolean isBarred;

    private Speller(Body body, Context context) {
        super(body);
        spellings = context.rules().spellings();
        features = context.goal().features();
        substitution = new Substitution(body);
        uses = Uses.count(body);
    }

    public static void run(Body body, Context context) {
        Speller speller = new Speller(body, context);
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != Body.NONE; instruction = body.next(instruction)) {
                speller.visit(instruction);
            }
        }
        speller.substitution.apply();
        DeadCode.remove(body);
    }

    private void visit(int instruction) {
        position = instruction;
        substitution.applyToOperands(instruction);
        if (body.opcode(instruction) == Opcode.BRANCH && spellCondition(instruction, 0)) {
            body.swapEdges(body.block(instruction));
        } else if (body.opcode(instruction) == Opcode.SELECT && spellCondition(instruction, 2)) {
            int first = body.operand(instruction, 0);
            body.setOperand(instruction, 0, body.operand(instruction, 1));
            body.setOperand(instruction, 1, first);
        }
        if (body.isMovable(instruction) && spelled(instruction) != instruction) {
            substitution.replace(instruction, replacement);
            uses[replacement] += uses[instruction] - 1;
        }
    }

    /**
     * A condition need only be zero or not, so it is spelled as the {@code eqz} of itself, and then loses every
     * {@code eqz} on top. Returns whether that leaves it negated.
     */
    private boolean spellCondition(int user, int operand) {
        int condition = body.operand(user, operand);
        if (!isOpen(condition)) {
            return false;
        }
        condition = spelled(make(Opcode.I32_EQZ.ordinal(), ValueType.I32, condition, ABSENT, ABSENT, 0, 0));
        boolean isNegated = true;
        for (; body.opcode(condition) == Opcode.I32_EQZ && isOpen(condition); isNegated = !isNegated) {
            condition = body.operand(condition, 0);
        }
        body.setOperand(user, operand, condition);
        return isNegated;
    }

    private int spelled(int value) {
        subject = value;
        replacement = value;
        spellings.rewrite(this, value);
        return replacement;
    }

    /** Whether a value is pure and has one user. */
    private boolean isOpen(int value) {
        return uses[value] == 1 && body.isMovable(value);
    }

    @Override
    public int opcodeOrdinal(int value) {
        boolean isVisible =
                value == subject || isOpen(value) || body.opcode(value).has(Traits.CONSTANT);
        return (isVisible ? body.opcode(value) : Opcode.PARAMETER).ordinal();
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        int value = super.make(opcodeOrdinal, type, a, b, c, immediate, extra);
        uses = IntArrays.grow(uses, value + 1);
        uses[value] = 1;
        isBarred |= !features.contains(body.opcode(value).feature());
        return value;
    }

    @Override
    public boolean offer(int rule, int value) {
        boolean isTaken = !isBarred;
        isBarred = false;
        replacement = isTaken ? value : subject;
        return isTaken;
    }
}
