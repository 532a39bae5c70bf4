package dev.sinter.prover.smt;

/** A truth value in a {@link Formula}. */
public record Condition(Formula formula, String text) {
    public Condition and(Condition other) {
        return formula.condition("and", this, other);
    }

    public Condition or(Condition other) {
        return formula.condition("or", this, other);
    }

    public Condition xor(Condition other) {
        return formula.condition("xor", this, other);
    }

    public Condition not() {
        return formula.condition("not", this);
    }

    public Bits choose(Bits ifTrue, Bits ifFalse) {
        return formula.bits(ifTrue.width(), "ite", this, ifTrue, ifFalse);
    }

    /** One where this holds, and zero elsewhere. */
    public Bits toBits(int width) {
        return choose(formula.literal(1, width), formula.literal(0, width));
    }

    @Override
    public String toString() {
        return text;
    }
}
