package dev.sinter.prover.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A division of a proof into cases, by the value of one term. */
public record Split(Kind kind, Bits subject) {
    /** What the cases tell apart. */
    public enum Kind {
        POWER_OF_TWO,
        /** Every value of a term of a few bits, such as a shift's distance or a lane's number. */
        VALUE,
        HIGHEST_BIT,
        LOWEST_BIT
    }

    /** Conditions in SMT-LIB. The last says that none of the others holds, so together they leave nothing out. */
    public List<String> cases() {
        int width = subject.width();
        List<String> cases = new ArrayList<>();
        for (int i = 0; i < (kind == Kind.VALUE ? 1 << width : width); i++) {
            BigInteger bit = BigInteger.ONE.shiftLeft(i);
            cases.add(
                    switch (kind) {
                        case POWER_OF_TWO -> sliceIs(0, width, bit);
                        case VALUE -> sliceIs(0, width, BigInteger.valueOf(i));
                        case HIGHEST_BIT -> sliceIs(i, width - i, BigInteger.ONE);
                        case LOWEST_BIT -> sliceIs(0, i + 1, bit);
                    });
        }
        cases.add("(not (or " + String.join(" ", cases) + "))");
        return cases;
    }

    @Override
    public String toString() {
        return kind + " " + subject;
    }

    private String sliceIs(int lowest, int count, BigInteger value) {
        String slice = "((_ extract " + (lowest + count - 1) + " " + lowest + ") " + subject + ")";
        return new Bits(subject.formula(), slice, count).pin(value);
    }
}
