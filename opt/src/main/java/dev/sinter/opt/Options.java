package dev.sinter.opt;

import dev.sinter.ir.program.ProgressListener;
import dev.sinter.opt.rulebook.RuleBook;
import java.util.ArrayList;
import java.util.List;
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
        Consumer<String> dump,
        ProgressListener progress) {

    public Options(
            Level level,
            int threads,
            RuleBook rules,
            Set<String> skipped,
            Set<String> printAfter,
            boolean verify,
            Consumer<String> dump) {
        this(level, threads, rules, skipped, printAfter, verify, dump, ProgressListener.UNWATCHED);
    }

    /** The rows of a table that are to run. */
    <R extends Pipeline.Row> List<R> enabled(List<R> table, Goal goal) {
        List<R> rows = new ArrayList<>();
        for (R row : table) {
            if (row.scope().includes(goal) && !skipped.contains(row.name())) {
                rows.add(row);
            }
        }
        return rows;
    }

    /** At {@code -O1} the work of {@code simplify} is done while lifting. */
    boolean streams() {
        return level == Level.O1 && !skipped.contains("simplify");
    }
}
