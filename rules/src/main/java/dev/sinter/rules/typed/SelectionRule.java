package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.RuleParser;
import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A rule that chooses machine code, at one type and with one choice of its family's values. What it claims, wherever
 * the guards and the {@link #premises} hold, depends on its kind.
 *
 * @param number the same for all instances of one written rule, which are counted from 0
 * @param pattern in which the address of each access is a variable of the type {@link ValueType#ADDRESS}
 * @param shared the operations of the pattern that match even if they have other users
 */
public record SelectionRule(
        Kind kind,
        String name,
        int number,
        String type,
        Term pattern,
        Set<Term> shared,
        List<Term> guards,
        Code result) {
    public enum Kind {
        /**
         * The code has the pattern's effects, and its register agrees with the zero-extended pattern on the bits of
         * {@link Need#ofRoot} at i64.
         */
        EMIT,
        /** The condition holds exactly where the pattern is not zero. */
        CONDITION,
        /** The sum equals the zero-extended pattern. */
        ADDRESS;

        static Kind of(RuleSyntax.Kind word) {
            return valueOf(word.name());
        }
    }

    /**
     * Every instance of the selection rules in some files, in the order in which they are tried.
     *
     * @throws InputException if a file is malformed or ill-typed
     */
    public static List<SelectionRule> readAll(List<Source> files, Target target) {
        return new RuleSetChecker()
                .checkSelection(files.stream().map(RuleParser::parse).toList(), target);
    }

    /**
     * Whether a file is a back end's, and not the optimiser's.
     *
     * @throws InputException if it is malformed
     */
    public static boolean areIn(Source file) {
        return RuleParser.parse(file).rules().stream()
                .anyMatch(rule -> rule.kind().selects());
    }

    /** Whether the rule matches every use of its operation. Such a rule is tried last, in whichever file it stands. */
    boolean isGeneral() {
        return guards.isEmpty()
                && pattern instanceof Term.Operation root
                && root.immediates().stream().allMatch(Term.Variable.class::isInstance)
                && root.operands().stream().allMatch(each -> each instanceof Term.Variable && !each.isConstant())
                && root.operands().stream().distinct().count()
                        == root.operands().size();
    }

    /** The loads that the code does for a later instruction, which is the root or the user of a condition. */
    public List<Term> innerLoads() {
        return pattern.subterms()
                .skip(kind == Kind.EMIT ? 1 : 0)
                .filter(term ->
                        term instanceof Term.Operation load && load.opcode().has(Traits.READS_MEMORY))
                .distinct()
                .toList();
    }

    /** What each fact that the rule reads says about its subject. Nothing else is known of a fact. */
    public List<Term> premises() {
        List<Term> terms = new ArrayList<>(guards);
        addTerms(result, terms);
        return Term.Fact.meaningsIn(terms);
    }

    private static void addTerms(Code code, List<Term> terms) {
        switch (code) {
            case Code.Value value -> terms.add(value.term());
            case Code.Address address -> terms.addAll(List.of(address.shift(), address.displacement()));
            case Code.Instruction instruction
            when instruction.immediate() != null -> terms.add(instruction.immediate());
            default -> {}
        }
        code.parts().forEach(part -> addTerms(part, terms));
    }
}
