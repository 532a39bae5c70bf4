package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.Position;
import dev.sinter.rules.syntax.RuleParser;
import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A rule at one type, with one choice of its family's values. It claims that the pattern has no trap and equals the
 * result wherever all the guards hold.
 *
 * @param number the same for all instances of one written rule, which are counted from 0
 * @param type the type or vector shape that operations without a prefix have
 * @param guards constant terms whose value is 1 where they hold and 0 elsewhere
 */
public record Rule(String name, int number, String type, Operation pattern, List<Term> guards, Term result) {
    /**
     * Every instance of the rules in some files.
     *
     * @throws InputException if a file is malformed or ill-typed
     */
    public static List<Rule> readAll(List<Source> files) {
        Map<String, Position> written = new HashMap<>();
        Map<String, Integer> numbers = new HashMap<>();
        List<Rule> rules = new ArrayList<>();
        for (Source file : files) {
            for (RuleSyntax syntax : RuleParser.parse(file)) {
                String name = syntax.name().text();
                Position position = syntax.name().position();
                Position first = written.computeIfAbsent(name, _ -> position);
                if (!first.equals(position)) {
                    throw position.error("the rule at " + first + " is also named " + name, "rename one of them");
                }
                int number = numbers.computeIfAbsent(name, _ -> numbers.size());
                for (Syntax type : syntax.types()) {
                    rules.add(RuleChecker.check(syntax, number, Shape.named(type)));
                }
            }
        }
        return rules;
    }
}
