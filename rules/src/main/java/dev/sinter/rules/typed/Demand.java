package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A backward transfer function at one type: what an operation needs of some operands, given what its users need of it,
 * which is the variable {@link Need#ofRoot}. It needs all of the others.
 *
 * @param operands the operation's, in order: distinct variables, of which one of two may be a constant
 * @param result the operation on them; for a store, the bits that it writes
 * @param onResult the analysis at the result's type
 */
public record Demand(
        String name,
        String type,
        Opcode opcode,
        List<Term> operands,
        Term result,
        Need onResult,
        List<Term> guards,
        List<Conclusion> conclusions) {
    /** What is needed of one operand, with the analysis at its type. */
    public record Conclusion(Variable operand, Need onOperand, Term need) {}

    public boolean hasConstant() {
        return operands.stream().anyMatch(Term::isConstant);
    }

    /**
     * For all operands and needs of the result for which the guards hold: if each operand with a conclusion is
     * replaced, all at once, by a value that agrees with it on what is needed of it, the result agrees with the old one
     * on what is needed of that.
     */
    Obligation obligation() {
        List<Term> premises = new ArrayList<>(guards);
        Map<Term, Term> replaced = new HashMap<>();
        for (Conclusion each : conclusions) {
            Variable other =
                    new Variable(each.operand().name() + "'", each.operand().type());
            replaced.put(each.operand(), other);
            premises.add(each.onOperand().agree(each.operand(), other, each.need()));
        }
        Term conclusion = onResult.agree(result, result.with(replaced), Need.ofRoot(result.type()));
        return new Obligation(name, type, List.copyOf(premises), conclusion);
    }
}
