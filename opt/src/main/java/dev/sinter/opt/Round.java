package dev.sinter.opt;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Passes that share one visit to the functions: those on the whole program, then decisions about calls, then those on
 * each function.
 */
record Round(List<Pipeline.ProgramStep> before, List<Pipeline.PlanStep> plan, List<Pipeline.Step> steps) {
    static Round standard(Options options, Goal goal, boolean isLast) {
        List<Pipeline.Step> steps = new ArrayList<>();
        for (Pipeline.Step step : options.enabled(Pipeline.STEPS, goal)) {
            if (isLast || !step.scope().isForLastRound()) {
                steps.add(step);
            }
        }
        return new Round(options.enabled(Pipeline.BEFORE, goal), options.enabled(Pipeline.PLAN, goal), steps);
    }

    /** The fewest rounds that run these passes in this order, whatever levels they usually belong to. */
    static List<Round> chosen(List<String> names) {
        List<Round> rounds = new ArrayList<>(List.of(empty()));
        rounds.getFirst().before.add(Pipeline.BEFORE.getFirst());
        for (String name : names) {
            Pipeline.Row row = choosable().get(name);
            if (row == null) {
                throw new IllegalArgumentException("no pass can be chosen as " + name);
            }
            if (!rounds.getLast().add(row)) {
                rounds.add(empty());
                rounds.getLast().add(row);
            }
        }
        return rounds;
    }

    /** The passes whose result is WebAssembly again, by name. */
    static Map<String, Pipeline.Row> choosable() {
        Map<String, Pipeline.Row> rows = new LinkedHashMap<>();
        for (List<? extends Pipeline.Row> table :
                List.of(Pipeline.BEFORE, Pipeline.PLAN, Pipeline.STEPS, Pipeline.AFTER)) {
            for (Pipeline.Row row : table) {
                rows.put(row.name(), row);
            }
        }
        rows.remove(Pipeline.RELOCATE);
        rows.remove(Pipeline.PLAIN_FRAMES);
        return rows;
    }

    private static Round empty() {
        return new Round(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Adds a pass, unless this round is past its place. Each decision relies on those above it in their table. */
    private boolean add(Pipeline.Row row) {
        if (row instanceof Pipeline.Step step) {
            return steps.add(step);
        }
        if (row instanceof Pipeline.PlanStep step) {
            boolean isInOrder = plan.isEmpty() || Pipeline.PLAN.indexOf(plan.getLast()) < Pipeline.PLAN.indexOf(step);
            return steps.isEmpty() && isInOrder && plan.add(step);
        }
        return !visitsFunctions() && before.add((Pipeline.ProgramStep) row);
    }

    boolean visitsFunctions() {
        return !plan.isEmpty() || !steps.isEmpty();
    }
}
