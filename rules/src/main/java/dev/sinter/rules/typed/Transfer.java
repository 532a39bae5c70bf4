package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A forward transfer function at one type: facts about one value, from facts about others. It has one of three forms.
 *
 * <ul>
 *   <li>For an operation, the subject is its result.
 *   <li>For an assumption, the subject is the first operand of a comparison that is known to hold.
 *   <li>For a reduction, which has no opcode, the subject is any value, and its own facts sharpen each other.
 * </ul>
 *
 * @param operands the operation's, in order
 * @param subject what the conclusions are about; for a load, the extension of any bits that it may read
 * @param given what holds whenever the function is applied: the assumed comparison, or that nothing traps
 * @param guards constant terms that the function tests
 */
public record Transfer(
        String name,
        String type,
        boolean isAssumption,
        @Nullable Opcode opcode,
        List<Term> operands,
        Term subject,
        List<Term> given,
        List<Term> guards,
        List<Conclusion> conclusions) {
    public record Conclusion(Component component, Term fact) {}

    /**
     * For all operands, and all facts that they satisfy: where what is given and the guards hold, the subject satisfies
     * every conclusion.
     */
    Obligation obligation() {
        Term conclusion = conclusions.stream()
                .map(each -> each.component().holds(subject, each.fact()))
                .reduce((a, b) -> Operation.logic(Opcode.I32_AND, a, b))
                .orElseThrow();
        return Obligation.givenFacts(
                name, type, Stream.concat(given.stream(), guards.stream()).toList(), conclusion);
    }
}
