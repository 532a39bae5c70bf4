package dev.sinter.prover;

import dev.sinter.prover.Claim.Shown;
import dev.sinter.prover.meaning.Accesses;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.rules.typed.Need;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * States what it means for a selection rule on integers to be right. Registers have 64 bits, and hold an i32 with zeros
 * above it. Wherever the guards hold:
 *
 * <ul>
 *   <li>the code's register equals the pattern's in the bits that are demanded, its condition holds exactly where the
 *       pattern is not zero, or its sum equals the pattern's register;
 *   <li>both reach equally many bytes at each address, so that they trap alike, and leave the same bytes there.
 * </ul>
 */
public final class SelectionClaims {
    private static final Set<Integer> OTHER_TYPES = Set.of(ValueType.F32, ValueType.F64, ValueType.V128);

    private final SelectionRule rule;
    private final Translator translator = new Translator();
    private final Execution execution;
    private final List<Shown> outputs = new ArrayList<>();

    private SelectionClaims(SelectionRule rule) {
        this.rule = rule;
        this.execution = new Execution(rule.name(), translator);
    }

    /**
     * One claim for each rule on integers. A fence has no value or address, so nothing is claimed of it.
     *
     * @throws InputException if one has an instruction that is not modelled
     */
    public static List<Claim> of(List<SelectionRule> rules) {
        return rules.stream()
                .filter(SelectionClaims::isOnIntegers)
                .filter(rule -> rule.pattern().subterms().anyMatch(term -> term.type() != ValueType.VOID))
                .map(rule -> new SelectionClaims(rule).claim())
                .toList();
    }

    public static boolean isOnIntegers(SelectionRule rule) {
        return rule.pattern().subterms().noneMatch(term -> OTHER_TYPES.contains(term.type()));
    }

    private Claim claim() {
        Term pattern = rule.pattern();
        translator.declare(pattern);
        Condition premise = translator.all(rule.guards()).and(translator.all(rule.premises()));
        if (pattern instanceof Operation root && !Accesses.isAccess(root.opcode())) {
            // Expansion has checked for the traps of division.
            premise = premise.and(translator.traps(root).not());
        }
        Bits code = execution.value(rule.result());
        Condition goal = pattern.type() == ValueType.VOID
                ? memoryAgrees()
                : valueAgrees(code).and(memoryAgrees());
        List<Shown> shown = translator.inputs();
        shown.addAll(outputs);
        String statement = Notation.of(pattern) + " => " + Notation.of(rule.result());
        return new Claim(rule.name(), rule.type(), statement, premise, goal, shown);
    }

    private Condition valueAgrees(Bits code) {
        Bits pattern = translator.anyValue(rule.pattern());
        Bits expected = rule.kind() == SelectionRule.Kind.CONDITION
                ? pattern.is(0).not().toBits(Long.SIZE)
                : pattern.resize(Long.SIZE, false);
        Condition equal = compare("the pattern", expected, "the code", code);
        Term demanded = Need.ofRoot(ValueType.I64);
        // A rule that does not ask what is demanded must be right when all is.
        return rule.kind() == SelectionRule.Kind.EMIT && translator.hasInput(demanded)
                ? expected.xor(code).and(translator.anyValue(demanded)).is(0)
                : equal;
    }

    private Condition memoryAgrees() {
        Effects expected = new Effects(translator);
        Set<Term> addresses = new LinkedHashSet<>();
        for (Term term : rule.pattern().subterms().toList()) {
            if (term instanceof Operation access && Accesses.isAccess(access.opcode())) {
                Term address = access.operands().getFirst();
                addresses.add(address);
                expected.reach(address, access.opcode().width());
                if (access.operands().size() > 1) {
                    Bits operand = translator.anyValue(access.operands().getLast());
                    expected.store(address, Accesses.stored(access.opcode(), expected.contents(address), operand));
                }
            }
        }
        return addresses.stream()
                .map(address -> agreeAt(address, expected, execution.effects()))
                .reduce(translator.formula().truth(true), Condition::and);
    }

    private Condition agreeAt(Term address, Effects pattern, Effects code) {
        String name = Notation.of(address);
        if (pattern.reach(address) != code.reach(address)) {
            return compare(
                    "bytes that the pattern reaches at " + name,
                    translator.formula().literal(pattern.reach(address), Long.SIZE),
                    "bytes that the code reaches",
                    translator.formula().literal(code.reach(address), Long.SIZE));
        }
        return compare(
                "at " + name + " after the pattern",
                pattern.contents(address),
                "at " + name + " after the code",
                code.contents(address));
    }

    private Condition compare(String label, Bits expected, String otherLabel, Bits actual) {
        Condition never = translator.formula().truth(false);
        outputs.add(new Shown(label, ValueType.I64, expected, never));
        outputs.add(new Shown(otherLabel, ValueType.I64, actual, never));
        return expected.is(actual);
    }
}
