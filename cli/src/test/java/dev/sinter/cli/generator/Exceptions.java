package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes code that throws and catches, in the one form that the module has. The body of a try changes some cells between
 * the places that may throw, and its handlers show them.
 */
final class Exceptions {
    static final int EXNREF = reference(HeapType.EXCEPTION, true);

    private static final int[] NONE = {};
    private static final int WITH_REFERENCE = 1;
    private static final int OF_ANY_TAG = 2;

    /**
     * @param tag null for all exceptions
     * @param reference the type in which the exception itself is passed, or VOID
     */
    private record Clause(Plan.@Nullable Tag tag, int reference) {
        int[] payload() {
            return tag == null ? NONE : tag.payload();
        }

        int[] values() {
            return reference == VOID ? payload() : Plan.followedBy(payload(), reference);
        }

        /** A plain branch may go to a handler too, if it can make the values. */
        Scope.Label label() {
            return new Scope.Label(values(), reference == VOID || reference == EXNREF);
        }
    }

    /** What the two forms of a try share. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Attempt(int[] parameters, int[] results, List<Cell> cells, int depth) {}

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;

    Exceptions(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
    }

    private boolean isLegacy() {
        return plan.has(Ingredient.LEGACY_EXCEPTIONS);
    }

    Snippet statement(int depth) {
        if (dice.oneIn(6)) {
            return isLegacy() || dice.oneIn(2) ? maker.loops().brief(() -> yielding(depth - 1)) : retrying(depth);
        }
        int[] results = plan.valueTypes(dice.among(0, 0, 0, 1, 2));
        return code(yielding(depth, results), maker.observeAll(results));
    }

    Snippet yielding(int depth, int... results) {
        return watching(someCells(), depth, results);
    }

    /** A try that changes and shows these cells. */
    Snippet watching(List<Cell> cells, int depth, int... results) {
        Attempt attempt = new Attempt(plan.valueTypes(dice.among(0, 0, 0, 1)), results, cells, depth);
        return code(isLegacy() ? legacy(attempt) : standard(attempt), dice.oneIn(2) ? show(cells) : NOTHING);
    }

    private List<Cell> someCells() {
        int type = plan.valueType();
        List<Cell> cells = new ArrayList<>(List.of(Cell.local(type, scope.variable(type))));
        Plan.Global global = dice.pick(plan.globals);
        if (dice.oneIn(2) && global.isWritten()) {
            Snippet index = plan.global(global.index());
            cells.add(new Cell(global.type(), code(GLOBAL_GET, index), value -> code(value, GLOBAL_SET, index)));
        }
        if (dice.oneIn(2) && plan.has(Ingredient.STORES)) {
            cells.add(maker.accesses().word());
        }
        if (dice.oneIn(2) && plan.has(Ingredient.REFERENCES)) {
            cells.add(maker.aggregates().someCell());
        }
        return cells;
    }

    private Snippet show(List<Cell> cells) {
        return code(cells.stream().map(maker::show).toList());
    }

    private List<Clause> someClauses() {
        List<Clause> clauses = new ArrayList<>();
        for (int i = dice.among(0, 1, 1, 2, 2, 3); i > 0; i--) {
            clauses.add(clause(dice.pick(plan.tags)));
        }
        if (!dice.oneIn(3)) {
            clauses.add(isLegacy() || !dice.oneIn(8) ? clauses.size() : 0, clause(null));
        }
        return clauses;
    }

    private Clause clause(Plan.@Nullable Tag tag) {
        boolean isExact = dice.oneIn(3) && plan.has(Ingredient.REFERENCES);
        return new Clause(tag, isLegacy() || dice.oneIn(2) ? VOID : reference(HeapType.EXCEPTION, !isExact));
    }

    private Snippet legacy(Attempt attempt) {
        Snippet start = code(
                maker.expressions().all(attempt.parameters(), 0),
                code(TRY, plan.blockType(attempt.parameters(), attempt.results())),
                body(attempt));
        if (dice.oneIn(scope.depth() == 0 ? 12 : 4)) {
            return code(start, DELEGATE, dice.below(scope.depth() + 1));
        }
        Scope.Label label = new Scope.Label(attempt.results(), true, true);
        List<Snippet> handlers = someClauses().stream()
                .map(clause -> code(
                        clause.tag() == null ? code(CATCH_ALL) : code(CATCH, plan.tag(clause.tag())),
                        scope.labelled(label, () -> handler(attempt, clause))))
                .toList();
        return code(start, handlers, END);
    }

    private Snippet standard(Attempt attempt) {
        List<Clause> clauses = someClauses();
        return code(
                code(BLOCK, plan.blockType(NONE, attempt.results())),
                scope.labelled(new Scope.Label(attempt.results(), true), () -> handlers(attempt, clauses, 0)),
                END);
    }

    /** A block for each clause from this one on, with the try_table in the innermost. */
    private Snippet handlers(Attempt attempt, List<Clause> clauses, int level) {
        if (level < clauses.size()) {
            Clause clause = clauses.get(level);
            Snippet inner = scope.labelled(clause.label(), () -> handlers(attempt, clauses, level + 1));
            return code(BLOCK, plan.blockType(NONE, clause.values()), inner, END, handler(attempt, clause), BR, level);
        }
        List<Snippet> entries = new ArrayList<>();
        for (Clause clause : clauses) {
            entries.add(entry(clause, level - 1 - entries.size()));
        }
        // In an object file every handler restores the stack pointer, so not just any label will do.
        for (int i = plan.isObject ? 0 : dice.below(3); i > 0; i--) {
            Clause clause = clause(dice.oneIn(4) ? null : dice.pick(plan.tags));
            List<Integer> targets = new ArrayList<>(scope.targets(clause.values()));
            if (Arrays.equals(clause.values(), scope.function.type.results())) {
                targets.add(scope.depth());
            }
            if (!targets.isEmpty()) {
                entries.add(dice.below(entries.size() + 1), entry(clause, dice.pick(targets)));
            }
        }
        return code(
                maker.expressions().all(attempt.parameters(), 0),
                code(TRY_TABLE, plan.blockType(attempt.parameters(), attempt.results()), vector(entries)),
                code(body(attempt), END, BR, level));
    }

    private Snippet entry(Clause clause, int label) {
        int kind = clause.reference() == VOID ? 0 : WITH_REFERENCE;
        return clause.tag() == null ? code(kind | OF_ANY_TAG, label) : code(kind, plan.tag(clause.tag()), label);
    }

    /** A loop that is its own handler, for as long as there is fuel. */
    private Snippet retrying(int depth) {
        Clause clause = new Clause(dice.oneIn(3) ? null : dice.pick(plan.tags), dice.oneIn(3) ? EXNREF : VOID);
        Attempt attempt = new Attempt(NONE, NONE, someCells(), depth);
        Snippet body = scope.labelled(clause.label(), () -> scope.labelled(Scope.PLAIN, () -> body(attempt)));
        return code(
                code(maker.expressions().all(clause.values(), 0), LOOP, plan.blockType(clause.values())),
                code(maker.accesses().afterCatch(), maker.observeAll(clause.values()), show(attempt.cells())),
                maker.calls().fuelled(NONE, code(TRY_TABLE, VOID, vector(List.of(entry(clause, 1))), body, END)),
                END);
    }

    private Snippet body(Attempt attempt) {
        Supplier<Snippet> change = () -> plan.piece(maker.change(dice.pick(attempt.cells())), NOTHING);
        Supplier<Snippet> step = () -> code(change.get(), danger());
        Supplier<Snippet> steps = () -> maker.several(dice.between(1, 2), step);
        return scope.labelled(
                new Scope.Label(attempt.results(), true),
                () -> code(
                        maker.consume(attempt.parameters()),
                        dice.oneIn(6) ? maker.loops().brief(steps) : steps.get(),
                        inner(attempt.cells(), attempt.depth()),
                        dice.oneIn(2) ? step.get() : NOTHING,
                        change.get(),
                        maker.expressions().all(attempt.results(), 1)));
    }

    /** What else a body or a handler does. */
    private Snippet inner(List<Cell> cells, int depth) {
        if (depth < 0 || dice.oneIn(3)) {
            return NOTHING;
        }
        return dice.oneIn(2) ? plan.piece(watching(cells, depth - 1), NOTHING) : maker.statement(depth);
    }

    private Snippet handler(Attempt attempt, Clause clause) {
        boolean isHeld = clause.reference() != VOID;
        int held = !isHeld ? -1 : dice.oneIn(2) ? scope.variable(EXNREF) : scope.newLocal(clause.reference());
        Supplier<Snippet> again = () -> isHeld && !dice.oneIn(4) ? code(LOCAL_GET, held, THROW_REF) : thrown();
        Supplier<Snippet> perhapsAgain = () -> plan.piece(perhaps(again), NOTHING);
        return code(
                maker.accesses().afterCatch(),
                isHeld ? code(LOCAL_SET, held) : NOTHING,
                dice.oneIn(4) ? maker.consume(clause.payload()) : maker.observeAll(clause.payload()),
                plan.piece(maker.observe(i32(dice.below(64)), I32), NOTHING),
                show(attempt.cells()),
                dice.oneIn(3) ? inner(attempt.cells(), attempt.depth()) : NOTHING,
                switch (dice.below(10)) {
                    case 0 -> plan.piece(again.get(), NOTHING);
                    case 1 -> perhapsAgain.get();
                    case 2 -> maker.loops().brief(perhapsAgain);
                    default -> NOTHING;
                },
                maker.expressions().all(attempt.results(), 0));
    }

    private Snippet perhaps(Supplier<Snippet> action) {
        return maker.branches().when(maker.expressions().condition(0), action);
    }

    /** A statement that may well throw, or else leave in a way that no handler sees. */
    private Snippet danger() {
        Calls calls = maker.calls();
        if (dice.oneIn(2) && plan.takesRisk()) {
            return maker.observe(code(i32(1), maker.expressions().leaf(I32), I32_DIV_U), I32);
        }
        return switch (dice.below(10)) {
            case 0, 1, 2 -> perhaps(this::thrown);
            case 3, 4, 5 -> code(calls.throwing(2), maker.consume(I32));
            case 6, 7 -> calls.statement(1);
            case 8 -> calls.host(0);
            default -> perhaps(() -> calls.tail(0));
        };
    }

    /** Throws a new exception, or one that was caught before. */
    Snippet thrown() {
        List<Integer> catches = scope.catches();
        if (!catches.isEmpty() && !dice.oneIn(3)) {
            return code(RETHROW, dice.pick(catches));
        }
        if (isLegacy() || !dice.oneIn(4)) {
            return fresh();
        }
        Snippet held = code(LOCAL_GET, scope.variable(EXNREF));
        return dice.oneIn(2) && plan.has(Ingredient.TRAPS)
                ? code(held, THROW_REF)
                : code(held, REF_IS_NULL, I32_EQZ, IF, VOID, held, THROW_REF, END, fresh());
    }

    /** The code has no branches. */
    private Snippet fresh() {
        Plan.Tag tag = dice.detail(plan.tags);
        return code(maker.expressions().all(tag.payload(), 0), THROW, plan.tag(tag));
    }

    /** What a small function does that throws for one argument in two or four, and that may catch some of it itself. */
    Snippet thrower() {
        Snippet second = plan.isPointer(scope.function.type, 1) ? NOTHING : code(LOCAL_GET, 1, I32_ADD);
        Snippet test = code(LOCAL_GET, 0, second, i32(dice.among(1, 3)), I32_AND, I32_EQZ);
        return code(
                dice.oneIn(3) ? maker.statement(0) : NOTHING,
                dice.oneIn(4) ? plan.piece(yielding(-1), NOTHING) : NOTHING,
                plan.piece(maker.branches().when(test, this::fresh), NOTHING));
    }

    /** Pushes a reference to a new exception. */
    Snippet captured() {
        return code(
                code(BLOCK, valueType(EXNREF), TRY_TABLE, VOID, vector(List.of(entry(new Clause(null, EXNREF), 0)))),
                code(fresh(), END, UNREACHABLE, END, maker.accesses().afterCatch()));
    }

    /** Takes an exception off the stack, and throws it to see whether it has some tag, and what it carries. */
    Snippet shown() {
        Clause clause = new Clause(dice.pick(plan.tags), VOID);
        int held = scope.scratch(EXNREF);
        Snippet entries = vector(List.of(entry(clause, 0), entry(new Clause(null, VOID), 1)));
        Snippet landing = maker.accesses().afterCatch();
        return code(
                code(LOCAL_SET, held, BLOCK, VOID, LOCAL_GET, held, REF_IS_NULL, BR_IF, 0),
                code(BLOCK, plan.blockType(NONE, clause.payload()), TRY_TABLE, VOID, entries),
                code(LOCAL_GET, held, THROW_REF, END, UNREACHABLE, END, landing),
                code(maker.observeAll(clause.payload()), maker.observe(i32(1), I32), END, landing));
    }
}
