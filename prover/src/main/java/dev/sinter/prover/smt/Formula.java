package dev.sinter.prover.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Variables and terms in SMT-LIB. Each term is defined once under a short name, so the text grows with the number of
 * distinct terms, and it is the same at every run.
 */
public final class Formula {
    static final String LITERAL = "(_ bv";

    private final List<Bits> variables = new ArrayList<>();
    private final Map<Application, String> names = new LinkedHashMap<>();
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
        return new Bits(this, name(new Application(Bits.sort(width), width, function, List.of(arguments))), width);
    }

    public Condition condition(String function, Object... arguments) {
        return new Condition(this, term("Bool", function, arguments));
    }

    /** The name of a function's result that is no bit vector. */
    public String term(String sort, String function, Object... arguments) {
        return name(new Application(sort, 0, function, List.of(arguments)));
    }

    private String name(Application term) {
        return names.computeIfAbsent(term, _ -> "t" + names.size());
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

    /** Whether some term applies a function whose name matches a regular expression. */
    public boolean mentions(String functions) {
        return names.keySet().stream()
                .map(Application::function)
                .anyMatch(Pattern.compile(functions).asMatchPredicate());
    }

    /** The commands that declare the variables and define the terms. */
    public String text(Encoding encoding) {
        StringBuilder text = new StringBuilder(encoding.preamble());
        variables.forEach(variable ->
                text.append(encoding.declare(variable.text(), variable.width())).append('\n'));
        names.forEach((term, name) -> text.append(encoding.define(name, term)).append('\n'));
        return text.toString();
    }
}
