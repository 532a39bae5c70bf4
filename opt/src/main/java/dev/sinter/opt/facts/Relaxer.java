package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.Context;
import dev.sinter.opt.rulebook.BodyTerms;
import dev.sinter.rules.Matcher;

/** Applies the relaxations: rules that may change the bits of a value that no user {@linkplain DemandedBits needs}. */
public final class Relaxer extends BodyTerms implements DemandedBits.Visitor {
    private final Matcher relaxations;
    private final Substitution substitution;
    private long need;
    private int replacement;

    private Relaxer(Body body, Matcher relaxations) {
        super(body);
        this.relaxations = relaxations;
        substitution = new Substitution(body);
    }

    public static void run(Body body, Context context) {
        Relaxer relaxer = new Relaxer(body, context.rules().relaxations());
        DemandedBits.sweep(body, relaxer);
        relaxer.substitution.apply();
    }

    @Override
    public int visit(int instruction, long needed) {
        position = instruction;
        need = needed;
        replacement = instruction;
        relaxations.rewrite(this, instruction);
        return replacement;
    }

    @Override
    public boolean offer(int rule, int value) {
        replacement = value;
        substitution.replace(position, value);
        return true;
    }

    @Override
    public long need() {
        return need;
    }
}
