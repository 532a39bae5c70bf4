package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import java.util.List;
import java.util.function.Supplier;

/** Makes loops that end: by a counter that the body cannot write, or for want of fuel. */
final class Loops {
    private static final int STEPS_PER_TRIP = 5;
    private static final int MOST_VARIABLE_TRIPS = 7;
    private static final List<String> RISING = List.of("ne", "lt_s", "lt_u");
    private static final List<String> FALLING = List.of("ne", "gt_s", "gt_u");

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;

    Loops(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
    }

    /** The counter meets its limit exactly, so the loop ends there at the latest, whether or not the counter wraps. */
    Snippet counted(int depth) {
        int type = plan.integerType();
        int step = dice.among(1, 1, 1, -1, -1, 2, 3, 4, -4, 64);
        long start = dice.oneIn(2) ? 0 : plan.constants.integer() - (long) step * dice.below(3);
        boolean isVariable = dice.oneIn(3);
        int trips = isVariable ? MOST_VARIABLE_TRIPS : dice.among(1, 2, 3, 4, 5, 9, 40, 270);
        if (!scope.affords(trips * STEPS_PER_TRIP)) {
            return fuelled(depth);
        }
        int counter = scope.newLocal(type);
        int limit = scope.newLocal(type);
        Opcode add = Operators.integer(type, "add");
        Snippet first = dice.oneIn(4) ? maker.expressions().leaf(type) : constant(type, start);
        Snippet span = isVariable
                ? code(
                        maker.expressions().masked(MOST_VARIABLE_TRIPS, 1),
                        i32(step),
                        I32_MUL,
                        type == I64 ? code(I64_EXTEND_I32_S) : NOTHING)
                : constant(type, (long) trips * step);
        Snippet before = code(first, LOCAL_TEE, counter, span, add, LOCAL_SET, limit);
        Snippet goesOn = code(
                LOCAL_GET, counter, LOCAL_GET, limit, Operators.integer(type, dice.pick(step > 0 ? RISING : FALLING)));
        Snippet advance = code(LOCAL_GET, counter, constant(type, step), add, LOCAL_SET, counter);
        Snippet body = scope.labelled(
                Scope.PLAIN,
                () -> scope.labelled(Scope.CLOSED, () -> scope.repeated(trips, counter, () -> body(depth))));
        Snippet skip = code(goesOn, I32_EQZ, BR_IF);
        Snippet loop = dice.oneIn(2)
                ? code(LOOP, VOID, skip, 1, body, advance, BR, 0, END)
                : code(isVariable ? code(skip, 0) : NOTHING, LOOP, VOID, body, advance, goesOn, BR_IF, 0, END);
        Snippet after = dice.oneIn(2) ? code(LOCAL_GET, counter, LOCAL_SET, scope.variable(type)) : NOTHING;
        return code(before, BLOCK, VOID, loop, END, after);
    }

    /** A block, so that a branch can skip the rest of one trip. Most bodies carry a value from trip to trip. */
    private Snippet body(int depth) {
        int type = plan.integerType();
        int carried = scope.variable(type);
        Snippet update = code(maker.expressions().withConstant(type, code(LOCAL_GET, carried)), LOCAL_SET, carried);
        return code(
                BLOCK,
                VOID,
                scope.labelled(Scope.PLAIN, () -> maker.statements(depth)),
                END,
                plan.piece(update, NOTHING));
    }

    /** Two or three trips of this body. */
    Snippet brief(Supplier<Snippet> body) {
        int left = scope.newLocal(I32);
        return code(
                code(i32(dice.between(2, 3)), LOCAL_SET, left, LOOP, VOID),
                scope.labelled(Scope.CLOSED, () -> scope.repeated(3, left, body)),
                code(LOCAL_GET, left, i32(1), I32_SUB, LOCAL_TEE, left, BR_IF, 0, END));
    }

    /** Any branch may start another trip. */
    Snippet fuelled(int depth) {
        return fuelledLoop(
                () -> code(maker.statements(depth), maker.expressions().condition(1), BR_IF, 1));
    }

    /** Each state names the next, so threading the jumps can make loops with several entries. */
    Snippet stateMachine(int depth) {
        int state = scope.newLocal(I32);
        Supplier<Snippet> next = () -> code(
                dice.oneIn(3)
                        ? code(
                                i32(dice.below(5)),
                                i32(dice.below(5)),
                                maker.expressions().condition(0),
                                SELECT)
                        : i32(dice.below(5)),
                LOCAL_SET,
                state);
        Supplier<Snippet> arm = () -> code(maker.statement(depth - 1), next.get());
        return code(
                next.get(),
                fuelledLoop(() ->
                        code(maker.branches().cases(() -> code(LOCAL_GET, state), arm), LOCAL_GET, state, BR_IF, 1)));
    }

    /** The loop is at depth 1 in the body. */
    private Snippet fuelledLoop(Supplier<Snippet> body) {
        Snippet inside = scope.labelled(Scope.PLAIN, () -> scope.labelled(Scope.PLAIN, body));
        return code(LOOP, VOID, maker.calls().fuelled(new int[0], inside), END);
    }

    /** A loop whose values travel as its parameters and trade places on each trip. */
    Snippet rotating(int depth) {
        int type = plan.valueType();
        int[] pair = {type, type};
        int left = scope.newLocal(I32);
        int one = scope.variable(type);
        int other = scope.newLocal(type);
        Snippet before = code(maker.expressions().all(pair, 1), i32(dice.between(1, 3)), LOCAL_SET, left);
        Snippet body = scope.labelled(Scope.CLOSED, () -> scope.repeated(3, left, () -> maker.statement(depth - 1)));
        return code(
                code(before, LOOP, plan.blockType(pair, pair), LOCAL_SET, other, LOCAL_SET, one, body),
                code(LOCAL_GET, other, LOCAL_GET, one, LOCAL_GET, left, i32(1), I32_SUB, LOCAL_TEE, left, BR_IF, 0),
                code(END, maker.consume(pair)));
    }
}
