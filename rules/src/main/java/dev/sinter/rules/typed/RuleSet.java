package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.FileSyntax;
import dev.sinter.rules.syntax.RuleParser;
import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.List;

/**
 * Everything that some files declare, at every type, together with the standard analyses, which every file may use.
 *
 * @param components each forward component at i32 and then at i64, in the order of their indices
 * @param needs the backward component, likewise
 * @param spellings rules that read no facts and are applied after all other passes, where size counts
 */
public record RuleSet(
        List<Component> components,
        List<Need> needs,
        List<Rule> rules,
        List<Rule> spellings,
        List<Relaxation> relaxations,
        List<Transfer> transfers,
        List<Demand> demands) {
    /**
     * Reads and checks some files.
     *
     * @throws InputException if a file is malformed or ill-typed
     */
    public static RuleSet read(List<Source> files) {
        return new RuleSetChecker().check(files.stream().map(RuleParser::parse).toList());
    }

    /**
     * The rules in files that are loaded into a finished build, whose analyses are compiled already.
     *
     * @throws InputException if a file is malformed or ill-typed, or has anything but plain rules
     */
    public static List<Rule> readPlainRules(List<Source> files) {
        List<FileSyntax> parsed = files.stream().map(RuleParser::parse).toList();
        String remedy = "keep only (rule ...) forms here; their guards may ask for the standard facts";
        for (FileSyntax file : parsed) {
            if (!file.components().isEmpty()) {
                throw file.components().getFirst().analysis().position().error("an analysis needs a rebuild", remedy);
            }
            for (RuleSyntax rule : file.rules()) {
                if (rule.kind() != RuleSyntax.Kind.RULE) {
                    throw rule.name().position().error("(" + rule.kind().word() + " ...) needs a rebuild", remedy);
                }
            }
        }
        return new RuleSetChecker().check(parsed).rules();
    }

    /** All that must be proven besides the {@link #rules} and {@link #spellings}. */
    public List<Obligation> obligations() {
        List<Obligation> obligations = new ArrayList<>();
        components.forEach(component -> obligations.addAll(component.obligations()));
        needs.forEach(need -> obligations.addAll(need.obligations()));
        transfers.forEach(transfer -> obligations.add(transfer.obligation()));
        demands.forEach(demand -> obligations.add(demand.obligation()));
        relaxations.forEach(relaxation -> obligations.add(relaxation.obligation()));
        return obligations;
    }
}
