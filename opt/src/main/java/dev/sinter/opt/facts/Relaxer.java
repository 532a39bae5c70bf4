package dev.sinter.opt.facts;

import static dev.sinter.opt.facts.FactTable.TRANSFERS;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.Context;
import dev.sinter.opt.rulebook.BodyTerms;
import dev.sinter.rules.Matcher;

/**
 * Applies the relaxations: rules that may change the bits of a value that no user {@linkplain DemandedBits needs}. All
 * patterns see the body as it was analysed, so each result agrees with its original in the bits that its users need.
 */
public final class Relaxer extends BodyTerms {
    private final DemandedBits demanded;
    private final Substitution substitution;

    private Relaxer(Body body) {
        super(body);
        demanded = DemandedBits.of(body);
        substitution = new Substitution(body);
    }

    public static void run(Body body, Context context) {
        Relaxer relaxer = new Relaxer(body);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                relaxer.visit(value, context.rules().relaxations());
            }
        }
        relaxer.substitution.apply();
    }

    private void visit(int instruction, Matcher relaxations) {
        int type = body.type(instruction);
        position = instruction;
        if (FactTable.describes(type) && body.isMovable(instruction) && need() != TRANSFERS.topNeed(type)) {
            relaxations.rewrite(this, instruction);
        }
    }

    @Override
    public boolean offer(int rule, int value) {
        substitution.replace(position, value);
        return true;
    }

    @Override
    public long need() {
        return demanded.need(position);
    }
}
