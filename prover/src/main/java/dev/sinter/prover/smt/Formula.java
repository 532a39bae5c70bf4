package dev.sinter.prover.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Variables and terms in SMT-LIB. Each term is defined once under a short name, so the text grows with the number of
 * distinct terms, and it is the same at every run.
 */
public final class Formula {
    /** A term's sort and its two spellings, of which the second suits the solver's algebra rather than its search. */
    private record Definition(String sort, String plain, String algebraic) {}

    static final String LITERAL = "(_ bv";

    private final List<Bits> variables = new ArrayList<>();
    private final Map<Definition, String> names = new LinkedHashMap<>();
    private final Set<Split> splits = new LinkedHashSet<>();

    public Bits variable(int width) {
        variables.add(new Bits(this, "v" + variables.size(), width));
        return variables.getLast();
    }

    public List<Bits> variables() {
        return List.copyOf(variables);
    }

    /** A number, wrapped to the width. */
    public Bits literal(BigInteger value, int width) {
        return new Bits(this, LITERAL + value.mod(BigInteger.ONE.shiftLeft(width)) + " " + width + ")", width);
    }

    public Bits literal(long value, int width) {
        return literal(BigInteger.valueOf(value), width);
    }

    public Condition truth(boolean holds) {
        return new Condition(this, Boolean.toString(holds));
    }

    public Bits bits(int width, String function, Object... arguments) {
        return new Bits(this, term(Bits.sort(width), function, arguments), width);
    }

    public Condition condition(String function, Object... arguments) {
        return new Condition(this, term("Bool", function, arguments));
    }

    /** The name of a function's result, which has any sort. */
    public String term(String sort, String function, Object... arguments) {
        String text =
                Stream.of(arguments).map(String::valueOf).collect(Collectors.joining(" ", "(" + function + " ", ")"));
        return define(sort, text, text);
    }

    String define(String sort, String plain, String algebraic) {
        return names.computeIfAbsent(new Definition(sort, plain, algebraic), _ -> "t" + names.size());
    }

    /** Notes a way to divide a proof about this formula into easier ones. */
    public void suggest(Split.Kind kind, Bits subject) {
        if (!subject.isLiteral()) {
            splits.add(new Split(kind, subject));
        }
    }

    /** The suggested splits, those that settle most first. */
    public List<Split> splits() {
        return splits.stream().sorted(Comparator.comparing(Split::kind)).toList();
    }

    /** Whether some term applies one of these functions of SMT-LIB's. */
    public boolean mentions(String... functions) {
        return names.keySet().stream()
                .anyMatch(term -> List.of(functions)
                        .contains(term.plain().substring(1, term.plain().indexOf(' '))));
    }

    /** The commands that declare the variables and define the terms. */
    public String text(boolean algebraic) {
        StringBuilder text = new StringBuilder();
        for (Bits variable : variables) {
            text.append("(declare-const " + variable + " " + Bits.sort(variable.width()) + ")\n");
        }
        names.forEach((term, name) -> text.append("(define-const " + name + " " + term.sort() + " "
                + (algebraic ? term.algebraic() : term.plain()) + ")\n"));
        return text.toString();
    }
}
