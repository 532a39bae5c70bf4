package dev.sinter.prover;

import dev.sinter.prover.Claim.Shown;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.rules.typed.Obligation;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.rules.typed.Term;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * States what it means for rules and analyses to be right.
 *
 * <p>A rule is right if its result <em>refines</em> its pattern: wherever the guards hold, the pattern does not trap,
 * and all bits that an engine may give for the result are bits that it may give for the pattern. The NaNs of the result
 * are therefore free variables, while those of the pattern need only exist. Rather than quantify over them, the claim
 * names them: each operation of the pattern wishes for the result's bits, as they are or with the other sign. That is
 * sound, and it is complete unless a rule moves a NaN's bits about.
 */
public final class Claims {
    /** Each can double the claims of an obligation. */
    private static final int MAX_DISJUNCTIONS = 6;

    private Claims() {}

    /** One claim for each instance of each rule and function in some files, and in the analyses that they build on. */
    public static List<Claim> of(List<Source> files) {
        RuleSet set = RuleSet.read(files);
        return of(equalities(set), set.obligations());
    }

    /** The same without the standard analyses. */
    public static List<Claim> addedBy(List<Source> files) {
        RuleSet set = RuleSet.read(files);
        List<Obligation> obligations = new ArrayList<>(set.obligations());
        obligations.removeAll(RuleSet.read(List.of()).obligations());
        return of(equalities(set), obligations);
    }

    private static List<Rule> equalities(RuleSet set) {
        return Stream.concat(set.rules().stream(), set.spellings().stream()).toList();
    }

    static List<Claim> of(List<Rule> rules, List<Obligation> obligations) {
        return Stream.concat(
                        rules.stream().map(Claims::of),
                        obligations.stream()
                                .flatMap(each -> alternatives(each, MAX_DISJUNCTIONS))
                                .map(Claims::of))
                .toList();
    }

    private static Claim of(Rule rule) {
        Translator translator = new Translator();
        translator.declare(rule.pattern());
        Condition premise = translator
                .all(rule.guards())
                .and(translator.all(rule.premises()))
                .and(translator.lanesExist(rule.pattern()));
        Bits result = translator.anyValue(rule.result());
        Bits pattern = translator.valueWishingFor(rule.pattern(), result, false);
        Bits mirrored = translator.valueWishingFor(rule.pattern(), result, true);
        Condition traps = translator.traps(rule.pattern());

        List<Shown> shown = translator.inputs();
        shown.add(new Shown("the pattern", rule.pattern().type(), pattern, traps));
        shown.add(new Shown(
                "the result", rule.pattern().type(), result, result.formula().truth(false)));
        Condition goal = traps.not().and(result.is(pattern).or(result.is(mirrored)));
        String statement = Notation.of(rule.pattern()) + " => " + Notation.of(rule.result());
        return new Claim(rule.name(), rule.type(), statement, premise, goal, shown);
    }

    /** One obligation for each way in which the premises can hold, since each may yield to another encoding. */
    private static Stream<Obligation> alternatives(Obligation obligation, int disjunctions) {
        for (Term premise : obligation.premises()) {
            if (disjunctions > 0 && premise instanceof Term.Operation either && either.opcode() == Opcode.I32_OR) {
                return either.operands().stream().flatMap(way -> {
                    List<Term> premises = new ArrayList<>(obligation.premises());
                    premises.set(premises.indexOf(premise), way);
                    return alternatives(
                            new Obligation(obligation.name(), obligation.type(), premises, obligation.conclusion()),
                            disjunctions - 1);
                });
            }
        }
        return Stream.of(obligation);
    }

    private static Claim of(Obligation obligation) {
        Translator translator = new Translator();
        Condition premise = translator.all(obligation.premises());
        Condition goal = translator.all(List.of(obligation.conclusion()));
        String statement = Notation.of(obligation.conclusion());
        return new Claim(obligation.name(), obligation.type(), statement, premise, goal, translator.inputs());
    }
}
