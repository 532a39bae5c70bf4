package dev.sinter.rules.compile;

import dev.sinter.rules.compile.Decision.Offer;
import java.util.List;

/** One way for one rule to match: the answers that it needs, in the order of asking, and what it then offers. */
record Row(List<Check> checks, Offer offer) {
    record Check(Question question, long answer) {}
}
