package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Map;

/**
 * The one word of a backward analysis, at one type: how much of an integer its users need. Its functions are terms
 * over the variables of {@link Component} and a second value, {@link #other}.
 *
 * @param means whether, to users who need only the first fact, the other value is as good as the value
 * @param top the need of a user about whom nothing is known
 * @param meet the need of two users together
 */
public record Need(String analysis, String name, int type, Term means, Term top, Term meet) {
    public static Variable other(int type) {
        return new Variable("#y", type);
    }

    /** What the need's name stands for in a rule: the need that the users of the pattern's root have. */
    public static Variable ofRoot(int type) {
        return new Variable("#!need", type);
    }

    /** The condition that two values are alike to users with this need. */
    public Term agree(Term value, Term other, Term need) {
        return means.with(Map.of(Component.value(type), value, other(type), other, Component.first(type), need));
    }

    /**
     * For all {@code x}, {@code y}, {@code a} and {@code b}: if {@code x} and {@code y} agree on {@code top}, they are
     * equal; and if they agree on {@code meet(a, b)}, they agree on {@code a} and on {@code b}.
     */
    List<Obligation> obligations() {
        Term x = Component.value(type);
        Term y = other(type);
        Term equal = Operation.logic(type == ValueType.I32 ? Opcode.I32_EQ : Opcode.I64_EQ, x, y);
        Term onEach = Operation.logic(
                Opcode.I32_AND, agree(x, y, Component.first(type)), agree(x, y, Component.second(type)));
        return List.of(
                new Obligation(name + "-top", ValueType.text(type), List.of(agree(x, y, top)), equal),
                new Obligation(name + "-meet", ValueType.text(type), List.of(agree(x, y, meet)), onEach));
    }
}
