package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes control flow that only goes forward. */
final class Branches {
    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;

    Branches(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
    }

    private Snippet condition(int depth) {
        return maker.expressions().condition(Math.min(depth, 2));
    }

    Snippet when(Snippet condition, Supplier<Snippet> then) {
        return code(condition, IF, VOID, scope.labelled(Scope.PLAIN, then), END);
    }

    private Snippet either(Snippet condition, Supplier<Snippet> arm) {
        return when(condition, () -> code(arm.get(), ELSE, arm.get()));
    }

    Snippet conditional(int depth) {
        Snippet condition = condition(depth);
        int type = plan.valueType();
        int variable = scope.variable(type);
        long shared = dice.bits();
        Supplier<Snippet> common = () -> dice.replay(shared, !dice.oneIn(4), () -> maker.statements(depth - 1));
        return switch (dice.below(6)) {
            case 0, 1 -> when(condition, () -> maker.statements(depth));
            case 2 -> either(condition, () -> maker.statements(depth));
            case 3 -> either(condition, () -> code(maker.expressions().of(type, 1), LOCAL_SET, variable));
            case 4 ->
                either(
                        condition,
                        () -> code(maker.statement(depth - 1), common.get(), dice.oneIn(4) ? leave(0) : NOTHING));
            default -> either(condition, () -> code(common.get(), maker.statement(depth - 1)));
        };
    }

    /** Tests of the same two values, nested or in a row, which decide each other or nearly do. */
    Snippet correlated(int depth) {
        Expressions expressions = maker.expressions();
        int type = plan.integerType();
        Snippet left = expressions.subject(type);
        Snippet right = dice.oneIn(2) ? expressions.subject(type) : null;
        long bound = plan.constants.integer();
        Supplier<Snippet> test = () -> expressions.comparison(
                type,
                dice.oneIn(4) ? code(left, constant(type, dice.between(-2, 2)), Operators.integer(type, "add")) : left,
                right != null ? right : constant(type, bound + dice.between(-1, 1)));
        Supplier<Snippet> use = () -> dice.oneIn(3)
                ? maker.observe(expressions.withConstant(type, left), type)
                : maker.observe(test.get(), I32);
        return switch (dice.below(3)) {
            case 0 -> either(test.get(), () -> code(maker.statement(depth - 1), use.get()));
            case 1 -> when(test.get(), () -> either(test.get(), use));
            default -> code(when(test.get(), () -> maker.statements(depth)), either(test.get(), use));
        };
    }

    /** A variable gets a constant on some paths, and is tested where they meet. */
    Snippet flagged(int depth) {
        int flag = scope.variable(I32);
        Snippet set = either(
                condition(depth),
                () -> code(
                        maker.statement(depth - 1),
                        dice.oneIn(5) ? NOTHING : code(i32(dice.below(3)), LOCAL_SET, flag)));
        Snippet between = dice.oneIn(2) ? maker.statement(0) : NOTHING;
        Snippet test = dice.oneIn(2)
                ? either(code(LOCAL_GET, flag), () -> maker.statement(depth))
                : cases(() -> code(LOCAL_GET, flag), () -> maker.statement(depth - 1));
        return code(set, between, test);
    }

    Snippet block(int depth) {
        return code(
                BLOCK,
                VOID,
                scope.labelled(Scope.PLAIN, () -> code(maker.statement(depth), exit(depth), maker.statements(depth))),
                END);
    }

    Snippet yielding(int depth, int... results) {
        Expressions expressions = maker.expressions();
        int[] parameters = plan.valueTypes(dice.among(0, 0, 0, 1, 2));
        Scope.Label label = new Scope.Label(results, true);
        Supplier<Snippet> arm = () ->
                code(maker.consume(parameters), dice.oneIn(3) ? exit(depth) : NOTHING, expressions.all(results, depth));
        Snippet arguments = expressions.all(parameters, 0);
        Snippet type = plan.blockType(parameters, results);
        return dice.oneIn(3)
                ? code(arguments, BLOCK, type, scope.labelled(label, arm), END)
                : code(
                        arguments,
                        condition(depth),
                        IF,
                        type,
                        scope.labelled(label, () -> code(arm.get(), ELSE, arm.get())),
                        END);
    }

    Snippet multiway(int depth) {
        Expressions expressions = maker.expressions();
        return cases(
                () -> dice.oneIn(3) ? expressions.subject(I32) : expressions.masked(dice.among(1, 3, 7), 1),
                () -> maker.statements(depth - 1));
    }

    /** A switch, whose arms may fall through. */
    Snippet cases(Supplier<Snippet> selector, Supplier<Snippet> arm) {
        return code(BLOCK, VOID, scope.labelled(Scope.PLAIN, () -> arms(dice.between(1, 4), 0, selector, arm)), END);
    }

    private Snippet arms(int count, int depth, Supplier<Snippet> selector, Supplier<Snippet> arm) {
        if (depth == count) {
            List<Integer> targets = scope.targets();
            List<Integer> table = new ArrayList<>();
            for (int i = dice.below(7); i >= 0; i--) {
                table.add(dice.oneIn(8) ? dice.pick(targets) : dice.below(count + 1));
            }
            return code(selector.get(), BR_TABLE, table.size() - 1, table);
        }
        Snippet inner = scope.labelled(Scope.PLAIN, () -> arms(count, depth + 1, selector, arm));
        return code(BLOCK, VOID, inner, END, arm.get(), dice.oneIn(4) ? NOTHING : code(BR, depth));
    }

    /** Leaves some block, or the function, on a condition. */
    Snippet exit(int depth) {
        int[] types = scope.someLabelTypes();
        List<Integer> targets = scope.targets(types);
        if (dice.oneIn(4) || targets.isEmpty()) {
            return when(condition(depth), () -> leave(depth));
        }
        return code(
                maker.expressions().all(types, 1), condition(depth), BR_IF, dice.pick(targets), maker.consume(types));
    }

    private Snippet leave(int depth) {
        if (plan.takesRisk()) {
            return code(maker.statement(0), UNREACHABLE);
        }
        if (dice.oneIn(3) && plan.has(Ingredient.EXCEPTIONS)) {
            return maker.exceptions().thrown();
        }
        return dice.oneIn(3)
                ? maker.calls().tail(depth)
                : code(maker.results(Math.min(depth, 1)), maker.accesses().epilogue(), RETURN);
    }
}
