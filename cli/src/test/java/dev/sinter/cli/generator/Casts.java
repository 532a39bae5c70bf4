package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.HeapType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Makes casts and null checks, and the branches on them. Most are guarded, since a trap would end the run. */
final class Casts {
    private static final int[] NONE = {};

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;
    private final Hierarchy hierarchy;

    Casts(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
        this.hierarchy = plan.hierarchy;
    }

    Snippet test(int type) {
        return code(isNullable(type) ? REF_TEST_NULL : REF_TEST, hierarchy.heap(heapType(type)));
    }

    Snippet cast(int type) {
        return code(isNullable(type) ? REF_CAST_NULL : REF_CAST, hierarchy.heap(heapType(type)));
    }

    private Snippet branch(Opcode opcode, int from, int to) {
        int flags = (isNullable(from) ? 1 : 0) | (isNullable(to) ? 2 : 0);
        return code(opcode, flags, 0, hierarchy.heap(heapType(from)), hierarchy.heap(heapType(to)));
    }

    /** A type to test a value against: one below its own, above it, beside it, or the empty one. */
    int relative(int type) {
        int heap = dice.oneIn(12)
                ? hierarchy.bottom(heapType(type))
                : heapType(hierarchy.narrower(dice.oneIn(3) ? hierarchy.wider(type) : type));
        return reference(heap, dice.oneIn(3));
    }

    private Snippet value(int type, int depth) {
        return maker.expressions().of(type, depth);
    }

    private Snippet block(Supplier<Snippet> inside, int... results) {
        return code(BLOCK, plan.blockType(NONE, results), scope.labelled(new Scope.Label(results, true), inside), END);
    }

    /** A value of the type, made from one of a wider type. */
    Snippet narrowed(int type, int depth) {
        int wide = hierarchy.wider(type);
        int nullable = reference(heapType(type), true);
        if (plan.takesRisk()) {
            return dice.oneIn(2) ? code(value(wide, depth), cast(type)) : code(value(nullable, depth), REF_AS_NON_NULL);
        }
        return switch (dice.below(7)) {
            case 0 -> block(() -> code(value(wide, depth), branch(BR_ON_CAST, wide, type), DROP, value(type, 0)), type);
            case 1 -> {
                Supplier<Snippet> attempt = () -> code(value(wide, depth), branch(BR_ON_CAST_FAIL, wide, type), BR, 1);
                yield block(() -> code(block(attempt, wide), DROP, value(type, 0)), type);
            }
            case 2 -> block(() -> code(value(nullable, depth), BR_ON_NON_NULL, 0, value(type, 0)), type);
            case 3, 4 -> {
                int local = maker.references().local(wide);
                yield code(
                        code(LOCAL_GET, local, test(type), IF, plan.blockType(NONE, type)),
                        code(LOCAL_GET, local, cast(type), ELSE, value(type, 0), END));
            }
            case 5 -> code(value(type, depth), disguise(type, wide), cast(type), dice.oneIn(3) ? cast(type) : NOTHING);
            default -> code(value(reference(heapType(type), false), depth), disguise(type, nullable), check(type));
        };
    }

    /** Hides what is known of the value on the stack from the validator, and sometimes from the optimiser. */
    private Snippet disguise(int type, int wide) {
        List<Plan.Global> globals = plan.globals.stream()
                .filter(global -> global.isWritten() && global.type() == wide)
                .toList();
        if (!globals.isEmpty() && dice.oneIn(2)) {
            int global = dice.pick(globals).index();
            return code(GLOBAL_SET, global, GLOBAL_GET, global);
        }
        return dice.oneIn(4) && hierarchy.top(heapType(type)) == HeapType.ANY
                ? code(EXTERN_CONVERT_ANY, ANY_CONVERT_EXTERN, cast(wide))
                : code(LOCAL_TEE, scope.variable(wide));
    }

    private Snippet check(int type) {
        return dice.oneIn(3) ? cast(type) : code(REF_AS_NON_NULL);
    }

    /** Tests of one local that decide a later test or cast of it, or would if the local had not been written between. */
    Snippet correlated(int depth) {
        References references = maker.references();
        int local = references.local(hierarchy.wider(plan.referenceType()));
        int type = scope.typeOf(local);
        int tested = dice.oneIn(4) ? reference(heapType(type), false) : hierarchy.narrower(type);
        Snippet subject = code(LOCAL_GET, local);
        Snippet condition = tested == reference(heapType(type), false) && dice.oneIn(2)
                ? code(subject, REF_IS_NULL, I32_EQZ)
                : code(subject, test(tested));
        int target = plan.takesRisk() ? hierarchy.narrower(type) : dice.oneIn(3) ? hierarchy.wider(tested) : tested;
        Supplier<Snippet> again = () -> maker.observe(code(subject, test(relative(tested))), I32);
        Snippet unchecked = plan.takesRisk() ? code(subject, check(tested), DROP) : NOTHING;
        Snippet choice = maker.branches()
                .when(
                        condition,
                        () -> code(
                                code(subject, cast(target), references.bound(target, depth), again.get()),
                                code(ELSE, again.get(), maker.statement(0))));
        return code(unchecked, choice, dice.oneIn(2) ? again.get() : NOTHING);
    }

    /** One of the four branches on a reference, with other values beneath it. */
    Snippet branching(int depth) {
        int from = hierarchy.wider(plan.referenceType());
        int to = hierarchy.narrower(from);
        int present = reference(heapType(from), false);
        int rest = isNullable(to) ? present : from;
        List<Integer> outer = scope.targets();
        if (dice.oneIn(6) && !outer.isEmpty()) {
            return code(
                    value(from, 1),
                    BR_ON_NULL,
                    dice.pick(outer),
                    maker.references().bound(present, depth));
        }
        return switch (dice.below(4)) {
            case 0 -> branching(from, code(BR_ON_NULL, 0), VOID, present, depth);
            case 1 -> branching(from, code(BR_ON_NON_NULL, 0), present, VOID, depth);
            case 2 -> branching(from, branch(BR_ON_CAST, from, to), to, rest, depth);
            default -> branching(from, branch(BR_ON_CAST_FAIL, from, to), rest, to, depth);
        };
    }

    /** The branch passes a reference of the type {@code taken}, or leaves one of the type {@code left}; VOID is none. */
    private Snippet branching(int from, Snippet branch, int taken, int left, int depth) {
        Expressions expressions = maker.expressions();
        int[] others = plan.valueTypes(dice.among(0, 0, 1, 2));
        int[] label = taken == VOID ? others : Plan.followedBy(others, taken);
        IntFunction<Snippet> use = type -> code(
                type == VOID ? maker.statement(0) : maker.references().bound(type, depth - 1),
                maker.observeAll(others));
        Supplier<Snippet> inside = () ->
                code(expressions.all(others, 1), value(from, 1), branch, use.apply(left), expressions.all(label, 0));
        return code(block(inside, label), use.apply(taken));
    }
}
