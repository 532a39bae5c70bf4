package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.rules.Matcher;
import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Opcode;

/** Applies the relaxations: rules that may change the bits of a value that no user {@linkplain DemandedBits needs}. */
public final class Relaxer implements Terms, DemandedBits.Visitor {
    private static final Matcher RELAXATIONS = new StandardRelaxations();

    private final Body body;
    private final Substitution substitution;
    private int subject;
    private long need;
    private int replacement;

    private Relaxer(Body body) {
        this.body = body;
        substitution = new Substitution(body);
    }

    public static void run(Body body) {
        Relaxer relaxer = new Relaxer(body);
        DemandedBits.sweep(body, relaxer);
        relaxer.substitution.apply();
    }

    @Override
    public int visit(int instruction, long needed) {
        subject = instruction;
        need = needed;
        replacement = instruction;
        RELAXATIONS.rewrite(this, instruction);
        return replacement;
    }

    @Override
    public boolean offer(int rule, int value) {
        replacement = value;
        substitution.replace(subject, value);
        return true;
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        int count = a == ABSENT ? 0 : b == ABSENT ? 1 : c == ABSENT ? 2 : 3;
        body.setCurrentLocation(body.location(subject));
        int value = body.create(Opcode.ofOrdinal(opcodeOrdinal), type, count, immediate, extra);
        for (int i = 0; i < count; i++) {
            body.setOperand(value, i, i == 0 ? a : i == 1 ? b : c);
        }
        body.insertBefore(subject, value);
        return value;
    }

    @Override
    public long need() {
        return need;
    }

    @Override
    public long fact(int value, int component) {
        throw new IllegalStateException("the language lets no relaxation read a fact");
    }

    @Override
    public int memberCount(int value) {
        return 1;
    }

    @Override
    public int member(int value, int index) {
        return value;
    }

    @Override
    public int opcodeOrdinal(int value) {
        return body.opcode(value).ordinal();
    }

    @Override
    public int operand(int value, int index) {
        return body.operand(value, index);
    }

    @Override
    public long immediate(int value) {
        return body.immediate(value);
    }

    @Override
    public long extra(int value) {
        return body.extra(value);
    }

    @Override
    public int type(int value) {
        return body.type(value);
    }
}
