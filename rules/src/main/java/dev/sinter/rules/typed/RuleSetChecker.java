package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.FileSyntax;
import dev.sinter.rules.syntax.Position;
import dev.sinter.rules.syntax.RuleParser;
import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Checks each rule of some files at each of its types, and that no two have one name. */
final class RuleSetChecker {
    /** The matcher has a row of checks for each order of a rule's commutative operands. */
    private static final int MAX_TERMS_IN_ALL_ORDERS = 2_000_000;

    private final Analyses analyses = new Analyses();
    private final Map<String, Position> written = new HashMap<>();
    private final Map<String, Integer> ruleNumbers = new HashMap<>();
    private final Map<String, Integer> relaxationNumbers = new HashMap<>();
    private final Map<String, Integer> spellingNumbers = new HashMap<>();
    private final List<Rule> rules = new ArrayList<>();
    private final List<Rule> spellings = new ArrayList<>();
    private final List<Relaxation> relaxations = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();
    private final List<Demand> demands = new ArrayList<>();

    private long termsInAllOrders;

    RuleSet check(List<FileSyntax> files) {
        forEachInstance(files, this::check);
        return new RuleSet(analyses.components(), analyses.needs(), rules, spellings, relaxations, transfers, demands);
    }

    List<SelectionRule> checkSelection(List<FileSyntax> files, Target target) {
        List<SelectionRule> selection = new ArrayList<>();
        forEachInstance(files, (syntax, shape) -> {
            if (!syntax.kind().selects()) {
                throw misplaced(syntax, "selects no instruction", "move it among the optimiser's rules");
            }
            selection.add(new SelectionChecker(syntax, shape, analyses, target).rule(number(syntax, ruleNumbers)));
        });
        selection.sort(Comparator.comparing(SelectionRule::isGeneral));
        return selection;
    }

    private void forEachInstance(List<FileSyntax> files, BiConsumer<RuleSyntax, Shape> check) {
        RuleParser.standardAnalyses().forEach(analyses::declare);
        files.forEach(file -> file.components().forEach(analyses::declare));
        for (FileSyntax file : files) {
            for (RuleSyntax syntax : file.rules()) {
                requireOwnName(syntax.name());
                syntax.types().stream().map(Shape::named).distinct().forEach(shape -> check.accept(syntax, shape));
            }
        }
    }

    private void requireOwnName(Atom name) {
        Position first = written.computeIfAbsent(name.text(), _ -> name.position());
        if (!first.equals(name.position())) {
            throw name.position().error("the rule at " + first + " is also named " + name.text(), "rename one of them");
        }
    }

    private void check(RuleSyntax syntax, Shape shape) {
        switch (syntax.kind()) {
            case RULE ->
                rules.add(counted(syntax, new RuleChecker(syntax, shape, analyses).rule(number(syntax, ruleNumbers))));
            case SPELL ->
                spellings.add(new RuleChecker(syntax, shape, analyses).spelling(number(syntax, spellingNumbers)));
            case RELAX ->
                relaxations.add(new RuleChecker(syntax, shape, analyses).relaxation(number(syntax, relaxationNumbers)));
            case TRANSFER -> transfers.add(new TransferChecker(syntax, shape, analyses).transfer());
            case ASSUME -> transfers.add(new TransferChecker(syntax, shape, analyses).assumption());
            case DEMAND -> demands.add(new TransferChecker(syntax, shape, analyses).demand());
            case EMIT, CONDITION, ADDRESS ->
                throw misplaced(syntax, "selects instructions", "move it among a back end's rules");
        }
    }

    private Rule counted(RuleSyntax syntax, Rule rule) {
        long commutative = rule.pattern()
                .subterms()
                .filter(term -> term instanceof Term.Operation operation
                        && operation.opcode().has(Traits.COMMUTES))
                .count();
        long terms = Stream.concat(Stream.of(rule.pattern(), rule.result()), rule.guards().stream())
                .flatMap(Term::subterms)
                .count();
        termsInAllOrders += terms << commutative;
        if (termsInAllOrders > MAX_TERMS_IN_ALL_ORDERS) {
            throw syntax.name()
                    .position()
                    .error(
                            "the rules so far have more than " + MAX_TERMS_IN_ALL_ORDERS
                                    + " terms, counting each type and each order of commutative operands",
                            "use smaller families, or fewer commutative operations in one pattern");
        }
        return rule;
    }

    private static InputException misplaced(RuleSyntax syntax, String cause, String remedy) {
        return syntax.name().position().error("(" + syntax.kind().word() + " ...) " + cause, remedy);
    }

    private static int number(RuleSyntax syntax, Map<String, Integer> numbers) {
        return numbers.computeIfAbsent(syntax.name().text(), _ -> numbers.size());
    }
}
