package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Map;

/**
 * One word of what a forward analysis knows about an integer, at one type. Its functions are terms over the value
 * {@link #value} and the facts {@link #first} and {@link #second}.
 *
 * @param index its place among all forward components, the same at both types
 * @param means whether the value satisfies the first fact
 * @param top the fact that every value satisfies
 * @param exactly the best fact about the value, for constants
 * @param meet a fact that holds where either of two does, for values that arrive along several edges
 * @param both a fact that holds where both of two do
 * @param widen a meet of a loop's old fact and its new one that soon stops changing
 */
public record Component(
        String analysis,
        String name,
        int index,
        int type,
        Term means,
        Term top,
        Term exactly,
        Term meet,
        Term both,
        Term widen) {
    public static Variable value(int type) {
        return new Variable("#x", type);
    }

    public static Variable first(int type) {
        return new Variable("#a", type);
    }

    public static Variable second(int type) {
        return new Variable("#b", type);
    }

    /** The condition that a value satisfies a fact. */
    public Term holds(Term value, Term fact) {
        return means.with(Map.of(value(type), value, first(type), fact));
    }

    /**
     * For all {@code x}, {@code a} and {@code b}: {@code x} satisfies {@code top} and {@code exactly(x)}; it satisfies
     * {@code meet(a, b)} and {@code widen(a, b)} if it satisfies {@code a} or {@code b}; and it satisfies
     * {@code both(a, b)} if it satisfies {@code a} and {@code b}.
     */
    List<Obligation> obligations() {
        Term a = holds(value(type), first(type));
        Term b = holds(value(type), second(type));
        List<Term> either = List.of(Operation.logic(Opcode.I32_OR, a, b));
        return List.of(
                obligation("top", List.of(), top),
                obligation("exactly", List.of(), exactly),
                obligation("meet", either, meet),
                obligation("both", List.of(a, b), both),
                obligation("widen", either, widen));
    }

    private Obligation obligation(String clause, List<Term> premises, Term fact) {
        return new Obligation(name + "-" + clause, ValueType.text(type), premises, holds(value(type), fact));
    }

    @Override
    public String toString() {
        return name;
    }
}
