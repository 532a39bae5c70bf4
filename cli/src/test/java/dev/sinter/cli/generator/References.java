package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.List;

/** Makes code that pushes a reference, asks about one, or shows one. */
final class References {
    private static final int EQREF = reference(HeapType.EQ, true);
    private static final int ANYREF = reference(HeapType.ANY, true);

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;
    private final Hierarchy hierarchy;

    References(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
        this.hierarchy = plan.hierarchy;
    }

    /** The ways that only a reference can be made. */
    Snippet of(int type, int depth) {
        if (heapType(type) == HeapType.EXCEPTION) {
            return maker.exceptions().captured();
        }
        return switch (dice.below(10)) {
            case 0, 1, 2 -> fresh(hierarchy.inhabitant(heapType(type)), depth);
            case 3, 4, 5 -> maker.aggregates().read(type, depth);
            case 6, 7, 8 -> maker.casts().narrowed(type, depth);
            default ->
                hierarchy.isSubtype(plan.shelfType, type)
                        ? code(shelfSlot(), TABLE_GET, plan.tables.size())
                        : maker.expressions().of(hierarchy.narrower(type), depth);
        };
    }

    private Snippet fresh(int heap, int depth) {
        if (heap == HeapType.I31) {
            return code(maker.expressions().of(I32, depth), REF_I31);
        }
        if (heap == HeapType.EXTERN) {
            return code(maker.expressions().of(reference(HeapType.ANY, false), depth), EXTERN_CONVERT_ANY);
        }
        return hierarchy.top(heap) == HeapType.FUNCTION
                ? plan.specimens.fresh(heap, 0)
                : maker.aggregates().allocation(hierarchy.get(heap), depth);
    }

    /** A reference to look into. It is seldom null, since the trap would end the run. */
    Snippet receiver(int heap, int depth) {
        return dice.oneIn(4)
                ? maker.casts().narrowed(reference(heap, false), depth)
                : maker.expressions().of(reference(heap, dice.oneIn(plan.has(Ingredient.TRAPS) ? 3 : 12)), depth);
    }

    /** A local that may be read as this type. */
    int local(int type) {
        List<Integer> fitting = scope.readable(local -> hierarchy.isSubtype(local, type));
        int choice = dice.below(24);
        if (fitting.isEmpty()) {
            return scope.variable(type);
        }
        return choice % 3 == 0 ? fitting.getLast() : fitting.get(choice / 3 % fitting.size());
    }

    /** Gives the variables their first values: some must have one, and the others would nearly always be null. */
    Snippet initialisers() {
        List<Snippet> parts = new ArrayList<>();
        List<Integer> earlier = new ArrayList<>();
        for (int local : scope.readable(type -> isReference(type) && heapType(type) != HeapType.EXCEPTION)) {
            int type = scope.typeOf(local);
            List<Integer> aliases = earlier.stream()
                    .filter(other -> hierarchy.isSubtype(scope.typeOf(other), type))
                    .toList();
            if (local >= scope.function.type.parameters().length) {
                Snippet value =
                        aliases.isEmpty() || dice.oneIn(3) ? outsider(type) : code(LOCAL_GET, dice.pick(aliases));
                Snippet set = code(value, LOCAL_SET, local);
                parts.add(isNullable(type) ? plan.piece(set, NOTHING) : set);
            }
            earlier.add(local);
        }
        return code(parts);
    }

    /** A value that needs no local. */
    private Snippet outsider(int type) {
        List<Plan.Global> fitting = plan.globalsOf(type);
        return fitting.isEmpty() || dice.oneIn(2)
                ? plan.specimens.of(type)
                : code(GLOBAL_GET, dice.pick(fitting).index());
    }

    /** Takes a reference off the stack into a local of its own, shows it, and lets a statement use it. */
    Snippet bound(int type, int depth) {
        int local = scope.newLocal(type);
        Snippet shown = plan.piece(maker.observe(code(LOCAL_GET, local), type), NOTHING);
        return code(LOCAL_SET, local, shown, scope.repeated(1, local, () -> maker.statement(depth)));
    }

    /** An i32 that says something of a reference. At depth 0 its code has no branches. */
    Snippet question(int depth) {
        Expressions expressions = maker.expressions();
        int type = plan.referenceType();
        return switch (dice.below(depth <= 0 ? 4 : 7)) {
            case 0 -> code(expressions.of(reference(heapType(type), true), depth), REF_IS_NULL);
            case 1 -> {
                int compared = hierarchy.isSubtype(type, EQREF) ? type : EQREF;
                yield code(expressions.of(compared, depth), expressions.of(compared, depth), REF_EQ);
            }
            case 2, 3 ->
                code(
                        expressions.of(type, depth),
                        maker.casts().test(maker.casts().relative(type)));
            case 4 -> code(receiver(dice.pick(hierarchy.ofKind(HeapType.ARRAY)).index, depth - 1), ARRAY_LEN);
            default -> code(receiver(HeapType.I31, depth - 1), smallInteger());
        };
    }

    private Opcode smallInteger() {
        return dice.oneIn(2) ? I31_GET_S : I31_GET_U;
    }

    /** A reference goes where the optimiser can hardly follow: into a table, or to the host, which may give another. */
    Snippet departure(int depth) {
        Expressions expressions = maker.expressions();
        if (dice.oneIn(2)) {
            return code(shelfSlot(), expressions.of(plan.shelfType, depth), TABLE_SET, plan.tables.size());
        }
        return code(expressions.of(ANYREF, depth), throughHost(), bound(ANYREF, 0));
    }

    private Snippet throughHost() {
        return code(EXTERN_CONVERT_ANY, CALL, plan.hostFunction(Plan.EXCHANGE), ANY_CONVERT_EXTERN);
    }

    private Snippet shelfSlot() {
        return dice.oneIn(2) ? i32(dice.below(2)) : maker.expressions().masked(Plan.SHELF_SIZE - 1, 0);
    }

    /** Takes a reference off the stack, and makes something about it matter. */
    Snippet shown(int type) {
        int heap = heapType(type);
        if (heap == HeapType.EXCEPTION) {
            return maker.exceptions().shown();
        }
        if (heap == HeapType.EXTERN) {
            return code(ANY_CONVERT_EXTERN, shown(ANYREF));
        }
        Casts casts = maker.casts();
        if (dice.oneIn(6) || hierarchy.top(heap) == HeapType.FUNCTION) {
            return maker.observe(casts.test(casts.relative(type)), I32);
        }
        if (dice.oneIn(8) && plan.has(Ingredient.HOST)) {
            return code(throughHost(), DROP);
        }
        int exact = heap >= 0 && dice.oneIn(2) ? heap : hierarchy.inhabitant(heap);
        int local = scope.scratch(type);
        Snippet object = code(LOCAL_GET, local, casts.cast(reference(exact, false)));
        return code(
                code(LOCAL_TEE, local, casts.test(reference(exact, false)), IF, VOID),
                exact == HeapType.I31
                        ? maker.observe(code(object, smallInteger()), I32)
                        : maker.aggregates().contents(hierarchy.get(exact), object),
                code(ELSE, maker.observe(code(LOCAL_GET, local, REF_IS_NULL), I32), END));
    }
}
