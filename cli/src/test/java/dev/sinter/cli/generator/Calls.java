package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes calls. One that could close a cycle, or that costs too much, first pays a unit of fuel. */
final class Calls {
    private static final int[] NONE = {};

    /** A call whose operands have been pushed, in its usual form and as a tail call. */
    private record Call(
            FunctionType type, Snippet operands, Opcode usual, Opcode tail, Snippet target, boolean isFree) {}

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;

    Calls(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
    }

    Snippet statement(int depth) {
        Call call = any(depth);
        return code(made(call), maker.consume(call.type().results()));
    }

    Snippet yielding(int type, int depth) {
        Call call = any(depth);
        int[] results = call.type().results();
        return results.length > 0 && results[0] == type
                ? code(made(call), maker.consume(Arrays.copyOfRange(results, 1, results.length)))
                : code(made(call), maker.consume(results), scope.read(type));
    }

    /** Leaves the function through a call, if the one that comes up has the right results. */
    Snippet tail(int depth) {
        Call call = any(depth);
        if (!Arrays.equals(call.type().results(), scope.function.type.results())) {
            return code(made(call), maker.consume(call.type().results()));
        }
        Snippet epilogue = maker.accesses().epilogue();
        Opcode opcode = dice.oneIn(2) && epilogue.size() == 0 ? call.tail() : call.usual();
        Snippet leave = code(call.operands(), opcode, call.target(), epilogue, RETURN);
        return call.isFree() ? leave : fuelled(NONE, leave);
    }

    /** Calls the function, and shows its results. */
    Snippet observed(Plan.Function callee) {
        Snippet call = made(direct(callee, 1));
        List<Snippet> shown = new ArrayList<>();
        for (int type : callee.type.results()) {
            shown.addFirst(dice.oneIn(6) ? code(DROP) : maker.observe(NOTHING, type));
        }
        return code(call, shown);
    }

    private Call any(int depth) {
        if (dice.below(6) < plan.weight(Ingredient.INDIRECT_CALLS)) {
            return indirect(depth);
        }
        if (dice.oneIn(4) && plan.has(Ingredient.RECURSION)) {
            return direct(dice.oneIn(2) ? scope.function : dice.pick(plan.defined()), depth);
        }
        List<Plan.Function> callees = scope.callees.subList(Plan.HOST_FUNCTIONS.size(), scope.callees.size());
        if (callees.isEmpty()) {
            // There is nothing of lower rank but the host, which would leave no function without effects.
            return new Call(FunctionType.NOTHING, NOTHING, NOP, NOP, NOTHING, true);
        }
        FunctionType type = dice.pick(callees).type;
        return direct(
                dice.detail(callees.stream()
                        .filter(callee -> callee.type.equals(type))
                        .toList()),
                depth);
    }

    private Call direct(Plan.Function callee, int depth) {
        callee.isCalled |= scope.callees.contains(callee);
        boolean isFree = scope.callees.contains(callee) && pays(callee.cost);
        Snippet arguments = arguments(callee, depth, isFree);
        if (dice.oneIn(8) && plan.hasCarriedCode() && plan.tabled.contains(callee)) {
            Snippet operands = code(arguments, REF_FUNC, callee.index);
            return new Call(callee.type, operands, CALL_REF, RETURN_CALL_REF, plan.type(callee.type), isFree);
        }
        return new Call(callee.type, arguments, CALL, RETURN_CALL, plan.function(callee.index), isFree);
    }

    private Call indirect(int depth) {
        Plan.Table table = dice.pick(plan.tables);
        Plan.Function likely = dice.pick(table.slots());
        List<Integer> fitting = IntStream.range(0, table.slots().size())
                .filter(slot -> table.slots().get(slot).type.equals(likely.type))
                .boxed()
                .toList();
        Snippet slot = i32(dice.detail(fitting));
        if (plan.takesRisk()) {
            slot = dice.oneIn(2)
                    ? i32(dice.between(-1, Plan.TABLE_SIZE))
                    : maker.expressions().masked(dice.among(3, 15), 0);
        } else if (dice.oneIn(2)) {
            slot = code(slot, i32(dice.pick(fitting)), maker.expressions().condition(0), SELECT);
        }
        Plan.Function assumed = plan.takesRisk() ? dice.pick(plan.functions) : likely;
        boolean isFree = scope.callees.size() >= plan.tabled.size()
                && pays(plan.tabled.stream()
                        .mapToInt(callee -> callee.cost)
                        .max()
                        .orElseThrow());
        Snippet operands =
                code(arguments(assumed, depth, isFree), maker.accesses().callee(table, slot));
        Snippet target = code(plan.type(assumed.type), plan.isObject ? 0 : table.index());
        return new Call(assumed.type, operands, CALL_INDIRECT, RETURN_CALL_INDIRECT, target, isFree);
    }

    private boolean pays(int cost) {
        boolean affords = scope.affords(cost);
        scope.spend(affords ? cost : 0);
        return affords;
    }

    /** Those of a call that needs fuel lie within the {@code if} that tests it. */
    private Snippet arguments(Plan.Function callee, int depth, boolean isFree) {
        return isFree ? arguments(callee, depth) : scope.labelled(Scope.CLOSED, () -> arguments(callee, depth));
    }

    private Snippet arguments(Plan.Function callee, int depth) {
        return argumentsFrom(0, callee, depth);
    }

    Snippet argumentsFrom(int first, Plan.Function callee, int depth) {
        return code(IntStream.range(first, callee.type.parameters().length)
                .mapToObj(position -> argument(callee, position, depth))
                .toList());
    }

    private Snippet argument(Plan.Function callee, int position, int depth) {
        int type = callee.type.parameters()[position];
        boolean isUsual = callee.hasUsualArgument(position);
        if (plan.isPointer(callee.type, position)) {
            return isUsual
                    ? dice.replay(callee.habits, true, maker.accesses()::pointer)
                    : maker.accesses().pointer();
        }
        return isUsual
                ? maker.usual(callee.habits + position, type)
                : maker.expressions().of(type, Math.min(depth, 1));
    }

    private Snippet made(Call call) {
        Snippet made = code(call.operands(), call.usual(), call.target());
        return call.isFree() ? made : fuelled(call.type().results(), made);
    }

    /** Runs the code if there is fuel, and otherwise gives zeros. */
    Snippet fuelled(int[] results, Snippet inside) {
        return code(
                code(GLOBAL_GET, plan.global(plan.fuel), IF, plan.blockType(NONE, results)),
                code(GLOBAL_GET, plan.global(plan.fuel), i32(1), I32_SUB, GLOBAL_SET, plan.global(plan.fuel)),
                inside,
                ELSE,
                Arrays.stream(results).mapToObj(type -> constant(type, 0)).toList(),
                END);
    }

    /** The host may call back, write whatever it can see, or throw. */
    Snippet host(int depth) {
        return dice.oneIn(3) && (plan.hasCarriedCode() || plan.takesRisk())
                ? code(maker.expressions().of(I32, depth), CALL, plan.function(Plan.RAISE))
                : code(maker.accesses().pointer(), CALL, plan.function(Plan.MEDDLE), maker.consume(I32));
    }
}
