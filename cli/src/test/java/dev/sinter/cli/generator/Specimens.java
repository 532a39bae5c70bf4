package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.cli.generator.Hierarchy.Defined;
import dev.sinter.cli.generator.Hierarchy.Field;
import dev.sinter.wasm.type.HeapType;
import java.util.List;
import java.util.function.Supplier;

/** Makes constant expressions of any type, which may stand in a global, in a segment or in code. */
final class Specimens {
    /** Nearly every array has at least so many elements, so that most accesses succeed. */
    static final int LEAST_LENGTH = 4;

    private final Plan plan;
    private final Dice dice;
    private final Hierarchy hierarchy;

    Specimens(Plan plan) {
        this.plan = plan;
        this.dice = plan.dice;
        this.hierarchy = plan.hierarchy;
    }

    Snippet of(int type) {
        return of(type, 1);
    }

    /** Zero or null, or else the least that the type allows. */
    Snippet plain(int type) {
        return isReference(type) ? of(type, 0) : constant(type, 0);
    }

    private Snippet of(int type, int depth) {
        if (!isReference(type)) {
            return plan.constants.of(type);
        }
        int heap = heapType(type);
        if (isNullable(type) && (depth <= 0 || heap == HeapType.EXCEPTION || dice.oneIn(6))) {
            return code(REF_NULL, hierarchy.heap(dice.oneIn(2) && !plan.isObject ? hierarchy.bottom(heap) : heap));
        }
        List<Plan.Global> shared = plan.globals.stream()
                .filter(global -> !global.isMutable() && hierarchy.isSubtype(global.type(), type))
                .toList();
        // Among the first, so that a replay finds the same one after more globals have been planned.
        int choice = dice.below(4);
        if (choice < shared.size()) {
            return code(GLOBAL_GET, shared.get(choice).index());
        }
        // Without depth only the type itself will do: a subtype's fields could lead back here.
        boolean isExact = depth <= 0 && heap >= 0;
        boolean isSmall = depth <= 0 && hierarchy.isBelow(HeapType.I31, heap);
        return fresh(isExact ? heap : isSmall ? HeapType.I31 : hierarchy.inhabitant(heap), depth);
    }

    /** A new value of exactly this heap type. */
    Snippet fresh(int heap, int depth) {
        if (heap == HeapType.I31) {
            return code(plan.constants.of(I32), REF_I31);
        }
        if (heap == HeapType.EXTERN) {
            return code(of(reference(HeapType.ANY, false), depth), EXTERN_CONVERT_ANY);
        }
        if (hierarchy.top(heap) == HeapType.FUNCTION) {
            return code(REF_FUNC, dice.pick(plan.implementations(heap)).index);
        }
        Defined type = hierarchy.get(heap);
        List<Snippet> values = type.fields.stream()
                .map(field -> content(field, () -> of(field.type(), depth - 1)))
                .toList();
        return type.isArray()
                ? code(values, i32(LEAST_LENGTH + dice.below(2)), ARRAY_NEW, hierarchy.heap(heap))
                : code(values, STRUCT_NEW, hierarchy.heap(heap));
    }

    /** What to put into a field: its usual value, if it keeps to one. */
    Snippet content(Field field, Supplier<Snippet> otherwise) {
        return field.isConstant() || (field.isNearlyConstant() && !dice.oneIn(6))
                ? dice.replay(field.habits(), true, () -> of(field.type(), 0))
                : otherwise.get();
    }
}
