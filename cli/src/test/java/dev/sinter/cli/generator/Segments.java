package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes data and element segments. Active ones overlap, and the last of each kind is passive. */
final class Segments {
    /** The element segments for arrays follow the declarative one. */
    static final int FIRST_FOR_ARRAYS = Plan.SEGMENTS + 1;

    private static final int PASSIVE = 1;
    private static final int ACTIVE = 2;
    private static final int DECLARATIVE = 3;
    private static final int OF_EXPRESSIONS = 4;
    private static final int OF_FUNCTIONS = 0;
    private static final int PASSIVE_BYTES = 28;
    /** Enough for the longest array, from an offset of one. */
    private static final int ARRAY_ELEMENTS = Specimens.LEAST_LENGTH + 2;

    private static final int VECTOR_BYTES = 16;

    private final Plan plan;
    private final Dice dice;

    Segments(Plan plan) {
        this.plan = plan;
        this.dice = plan.dice;
    }

    List<Snippet> data() {
        List<Snippet> segments = new ArrayList<>();
        while (segments.size() < Plan.SEGMENTS - 1) {
            Plan.Memory memory = dice.pick(plan.memories);
            int length = dice.among(0, 3, 12, 40, 90);
            Snippet offset =
                    offset(memory.addressType(), dice.among(0, 0, 4, 13, 40, 200, Plan.PAGE - length), Plan.PAGE);
            segments.add(code(
                    ACTIVE,
                    memory.index(),
                    offset,
                    plan.piece(bytes(dice, length), NOTHING).sized()));
        }
        int length = plan.has(Ingredient.REFERENCES) ? ARRAY_ELEMENTS * VECTOR_BYTES : PASSIVE_BYTES;
        segments.add(code(PASSIVE, bytes(dice, length).sized()));
        return segments;
    }

    /** Runs of zeros and of other bytes. */
    static Snippet bytes(Dice dice, int length) {
        byte[] bytes = new byte[length];
        boolean isZero = dice.oneIn(3);
        for (int i = 0; i < length; i++) {
            isZero ^= dice.oneIn(10);
            bytes[i] = isZero ? 0 : (byte) dice.bits();
        }
        return code((Object) bytes);
    }

    /** Seldom past the end, which stops instantiation, and sometimes known only to the host. */
    private Snippet offset(int type, int usual, int end) {
        if (plan.takesRisk() && dice.oneIn(20)) {
            return code(constant(type, end + dice.below(2)), END);
        }
        boolean isImported =
                dice.oneIn(4) && type == I32 && plan.globals.getFirst().exposure() == Plan.Exposure.IMPORTED;
        return code(isImported ? code(GLOBAL_GET, 0) : constant(type, usual), END);
    }

    List<Snippet> elements() {
        List<Snippet> segments = new ArrayList<>();
        for (Plan.Table table : plan.tables) {
            segments.add(code(ACTIVE, table.index(), i32(0), END, OF_FUNCTIONS, indices(table.slots())));
        }
        while (segments.size() < Plan.SEGMENTS - 1) {
            Snippet offset = offset(I32, dice.below(Plan.TABLE_SIZE - 1), Plan.TABLE_SIZE);
            Snippet entries = entries(plan.has(Ingredient.TRAPS) ? dice.below(3) : 0);
            segments.add(code(ACTIVE | OF_EXPRESSIONS, dice.pick(plan.tables).index(), offset, entries));
        }
        segments.add(code(PASSIVE | OF_EXPRESSIONS, entries(2)));
        if (plan.has(Ingredient.TABLE_WRITES) || plan.has(Ingredient.REFERENCES)) {
            segments.add(code(DECLARATIVE, OF_FUNCTIONS, indices(plan.tabled)));
        }
        for (Hierarchy.Defined array : arraysOfReferences(plan)) {
            int type = array.fields.getFirst().type();
            List<Snippet> entries = Stream.generate(() -> code(plan.specimens.of(type), END))
                    .limit(ARRAY_ELEMENTS)
                    .toList();
            segments.add(code(PASSIVE | OF_EXPRESSIONS, plan.hierarchy.value(type), vector(entries)));
        }
        return segments;
    }

    static List<Hierarchy.Defined> arraysOfReferences(Plan plan) {
        return plan.hierarchy.ofKind(HeapType.ARRAY).stream()
                .filter(array -> isReference(array.fields.getFirst().type()))
                .toList();
    }

    private static Snippet indices(List<Plan.Function> functions) {
        return vector(functions.stream().map(function -> function.index).toList());
    }

    private Snippet entries(int count) {
        Snippet type = signed(HeapType.FUNCTION);
        List<Snippet> entries = new ArrayList<>();
        while (entries.size() < count) {
            entries.add(code(dice.oneIn(4) ? code(REF_NULL, type) : code(REF_FUNC, plan.tabledFunction().index), END));
        }
        return code(type, vector(entries));
    }
}
