package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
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
        return results.length > 0 && plan.hierarchy.isSubtype(results[0], type)
                ? code(made(call), maker.consume(Arrays.copyOfRange(results, 1, results.length)))
                : code(made(call), maker.consume(results), scope.read(type));
    }

    /** Leaves the function through a call, if the one that comes up has the right results. */
    Snippet tail(int depth) {
        List<Plan.Function> fitting = lowerRanks().stream()
                .filter(callee -> Arrays.equals(callee.type.results(), scope.function.type.results()))
                .toList();
        Call call = dice.oneIn(2) && !fitting.isEmpty() ? direct(dice.pick(fitting), depth) : any(depth);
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

    /** Pushes an i32 by calling a thrower, whose operands may be such calls too. */
    Snippet throwing(int depth) {
        List<Plan.Function> throwers =
                lowerRanks().stream().filter(callee -> callee.isThrower).toList();
        if (throwers.isEmpty()) {
            return maker.expressions().leaf(I32);
        }
        Plan.Function callee = dice.detail(throwers);
        callee.isCalled = true;
        scope.spend(callee.cost);
        Supplier<Snippet> operand = () -> depth > 0 && dice.oneIn(4)
                ? throwing(depth - 1)
                : maker.expressions().leaf(I32);
        return code(
                operand.get(),
                plan.isPointer(callee.type, 1) ? maker.accesses().pointer() : operand.get(),
                CALL,
                plan.function(callee.index));
    }

    private List<Plan.Function> lowerRanks() {
        return scope.callees.subList(plan.hostFunctions.size(), scope.callees.size());
    }

    private Call any(int depth) {
        if (!plan.hierarchy.ofKind(HeapType.FUNCTION).isEmpty() && dice.oneIn(3)) {
            return throughReference(depth);
        }
        if (dice.below(6) < plan.weight(Ingredient.INDIRECT_CALLS)) {
            return indirect(depth);
        }
        if (dice.oneIn(4) && plan.has(Ingredient.RECURSION)) {
            return direct(dice.oneIn(2) ? scope.function : dice.pick(plan.defined()), depth);
        }
        List<Plan.Function> callees = lowerRanks();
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
        if (dice.oneIn(4) && plan.has(Ingredient.REFERENCES) && plan.tabled.contains(callee)) {
            Snippet operands = code(arguments, REF_FUNC, callee.index);
            return new Call(callee.type, operands, CALL_REF, RETURN_CALL_REF, plan.type(callee), isFree);
        }
        return new Call(callee.type, arguments, CALL, RETURN_CALL, plan.function(callee.index), isFree);
    }

    private Call indirect(int depth) {
        Plan.Table table = dice.pick(plan.tables);
        Plan.Function likely = orOverridden(dice.pick(table.slots()));
        List<Integer> fitting = IntStream.range(0, table.slots().size())
                .filter(slot -> plan.canStandFor(table.slots().get(slot), likely))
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
        boolean isFree = paysForAnyTabled();
        Snippet operands =
                code(arguments(assumed, depth, isFree), maker.accesses().callee(table, slot));
        Snippet target = code(plan.type(assumed), plan.isObject ? 0 : table.index());
        return new Call(assumed.type, operands, CALL_INDIRECT, RETURN_CALL_INDIRECT, target, isFree);
    }

    /** The function, or one whose type is a supertype of its own. */
    private Plan.Function orOverridden(Plan.Function function) {
        return function.method == Hierarchy.NO_TYPE
                ? function
                : dice.pick(plan.tabled.stream()
                        .filter(other -> plan.canStandFor(function, other))
                        .toList());
    }

    private Call throughReference(int depth) {
        Plan.Function meant = dice.pick(plan.tabled.stream()
                .filter(callee -> callee.method != Hierarchy.NO_TYPE)
                .toList());
        boolean isVirtual = plan.hierarchy.hasClasses && meant.method == Hierarchy.METHOD && !dice.oneIn(3);
        boolean isFree = paysForAnyTabled();
        Supplier<Snippet> operands = () -> isVirtual
                ? dispatch(meant, depth)
                : code(arguments(meant, depth), maker.references().receiver(meant.method, Math.min(depth, 1)));
        Snippet made = isFree ? operands.get() : scope.labelled(Scope.CLOSED, operands);
        return new Call(meant.type, made, CALL_REF, RETURN_CALL_REF, plan.type(meant), isFree);
    }

    /** An instance, the other arguments, and the method from the instance's virtual table. */
    private Snippet dispatch(Plan.Function meant, int depth) {
        int self = scope.newLocal(reference(Hierarchy.INSTANCE, true));
        return code(
                code(maker.references().receiver(Hierarchy.INSTANCE, Math.min(depth, 1)), LOCAL_TEE, self),
                argumentsFrom(1, meant, depth),
                code(LOCAL_GET, self, STRUCT_GET, plan.hierarchy.heap(Hierarchy.INSTANCE), 0),
                code(STRUCT_GET, plan.hierarchy.heap(Hierarchy.VIRTUAL_TABLE), 0));
    }

    private boolean paysForAnyTabled() {
        return scope.callees.size() >= plan.tabled.size()
                && pays(plan.tabled.stream()
                        .mapToInt(callee -> callee.cost)
                        .max()
                        .orElseThrow());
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
                Arrays.stream(results).mapToObj(plan.specimens::plain).toList(),
                END);
    }

    /** The host may call back, write whatever it can see, or throw. */
    Snippet host(int depth) {
        if (dice.oneIn(3) && plan.has(Ingredient.EXCEPTIONS)) {
            return code(maker.expressions().of(I32, depth), CALL, plan.hostFunction(Plan.THROW_TAGGED));
        }
        return dice.oneIn(3) && (plan.has(Ingredient.EXCEPTIONS) || plan.takesRisk())
                ? code(maker.expressions().of(I32, depth), CALL, plan.function(Plan.RAISE))
                : code(maker.accesses().pointer(), CALL, plan.function(Plan.MEDDLE), maker.consume(I32));
    }
}
