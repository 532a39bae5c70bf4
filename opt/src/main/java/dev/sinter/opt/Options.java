package dev.sinter.opt;

import dev.sinter.opt.rulebook.RuleBook;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What the optimiser is asked to do.
 *
 * @param skipped the names of passes to leave out
 * @param printAfter the names of passes after which each function is printed to {@code dump}, in the program's order
 * @param verify whether to check each function after every pass
 */
public record Options(
        Level level,
        int threads,
        RuleBook rules,
        Set<String> skipped,
        Set<String> printAfter,
        boolean verify,
        Consumer<String> dump) {
    boolean enables(Pipeline.Row row) {
        return row.levels().contains(level) && !skipped.contains(row.name());
    }
}
