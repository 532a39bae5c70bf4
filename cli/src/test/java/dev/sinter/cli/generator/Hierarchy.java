package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.cli.generator.Hierarchy.Defined;
import dev.sinter.cli.generator.Hierarchy.Field;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The structure, array and method types of a module, which come first in its type section. Some recursion groups are
 * defined twice. The rest of the generator knows only the first definitions, and gets either index when it spells one.
 */
final class Hierarchy {
    static final int NO_TYPE = -1;

    /** If there are classes, an instance's first field is its virtual table, whose first field is a method. */
    static final int METHOD = 0;

    static final int VIRTUAL_TABLE = 1;
    static final int INSTANCE = 2;

    private static final int GROUP = 0x4e;
    private static final int FINAL = 0x4f;
    private static final int OPEN = 0x50;
    private static final int ARRAY_FORM = 0x5e;
    private static final int STRUCT_FORM = 0x5f;
    private static final int FUNCTION_FORM = 0x60;
    private static final List<Integer> ABSTRACT = List.of(
            HeapType.ANY,
            HeapType.EQ,
            HeapType.I31,
            HeapType.STRUCT,
            HeapType.ARRAY,
            HeapType.FUNCTION,
            HeapType.EXTERN);

    /** @param habits decides whether the field keeps to one value, and to which */
    record Field(int storage, boolean isMutable, long habits) {
        boolean isPacked() {
            return storage == I8 || storage == I16;
        }

        int type() {
            return isPacked() ? I32 : storage;
        }

        boolean isConstant() {
            return (habits & 3) == 0;
        }

        boolean isNearlyConstant() {
            return (habits & 7) == 1;
        }
    }

    /** A field that cannot be null names a method or an earlier type, so that every type has values. */
    static final class Defined {
        final int index;
        /** The abstract type above it. */
        final int kind;

        final int parent;
        final boolean isFinal;
        /** An array has one. */
        final List<Field> fields = new ArrayList<>();

        FunctionType signature = FunctionType.NOTHING;

        Defined(int index, int kind, int parent, boolean isFinal) {
            this.index = index;
            this.kind = kind;
            this.parent = parent;
            this.isFinal = isFinal;
        }

        boolean isArray() {
            return kind == HeapType.ARRAY;
        }
    }

    final boolean hasClasses;

    private final Plan plan;
    private final Dice dice;
    private final List<Defined> types = new ArrayList<>();
    private final List<Snippet> groups = new ArrayList<>();
    private final Map<Integer, Integer> copies = new HashMap<>();

    Hierarchy(Plan plan) {
        this.plan = plan;
        this.dice = plan.dice;
        hasClasses = dice.oneIn(2) && plan.has(Ingredient.REFERENCES);
        if (!plan.has(Ingredient.REFERENCES)) {
            return;
        }
        List<List<Defined>> made = new ArrayList<>();
        made.add(hasClasses ? group(HeapType.FUNCTION, HeapType.STRUCT, HeapType.STRUCT) : group(HeapType.STRUCT));
        made.add(group(HeapType.ARRAY));
        for (int i = dice.between(1, 3); i > 0; i--) {
            made.add(group());
        }
        made.forEach(group -> groups.add(definition(group, 0)));
        for (List<Defined> group : made) {
            if (dice.oneIn(3)) {
                int shift = size() - group.getFirst().index;
                groups.add(definition(group, shift));
                group.forEach(type -> copies.put(type.index, type.index + shift));
            }
        }
    }

    /** A group that starts with roots of these kinds. */
    private List<Defined> group(int... roots) {
        int start = types.size();
        for (int kind : roots) {
            types.add(new Defined(types.size(), kind, NO_TYPE, false));
        }
        for (int i = dice.among(0, 0, 1, 2); i > 0 || types.size() == start; i--) {
            Defined parent =
                    dice.pick(types.stream().filter(type -> !type.isFinal).toList());
            int kind = dice.among(HeapType.STRUCT, HeapType.ARRAY, HeapType.FUNCTION);
            types.add(
                    dice.oneIn(4)
                            ? new Defined(types.size(), kind, NO_TYPE, dice.oneIn(3))
                            : new Defined(types.size(), parent.kind, parent.index, dice.oneIn(3)));
        }
        List<Defined> group = List.copyOf(types.subList(start, types.size()));
        for (Defined type : group) {
            if (type.kind == HeapType.FUNCTION) {
                type.signature = signature(type);
            } else {
                addFields(type);
            }
        }
        return group;
    }

    private FunctionType signature(Defined type) {
        if (type.parent != NO_TYPE) {
            FunctionType inherited = get(type.parent).signature;
            return new FunctionType(
                    Arrays.stream(inherited.parameters()).map(this::wider).toArray(),
                    Arrays.stream(inherited.results())
                            .map(result -> refined(result, type))
                            .toArray());
        }
        int receiver = hasClasses && type.index == METHOD ? reference(INSTANCE, true) : fieldReference(type);
        int result = dice.oneIn(4) ? fieldReference(type) : plan.numberType();
        return new FunctionType(new int[] {receiver, plan.numberType()}, new int[] {result});
    }

    private void addFields(Defined type) {
        if (type.parent != NO_TYPE) {
            for (Field field : get(type.parent).fields) {
                int storage = field.isMutable() ? field.storage() : refined(field.storage(), type);
                // The low bits stay, so a constant field gets another constant in the subtype.
                long habits = dice.oneIn(2) ? field.habits() : field.habits() + (dice.bits() << 3);
                type.fields.add(new Field(storage, field.isMutable(), habits));
            }
        } else if (hasClasses && type.index <= INSTANCE) {
            type.fields.add(new Field(reference(type.index - 1, false), false, dice.bits() << dice.among(0, 2)));
        }
        int own = type.parent == NO_TYPE ? dice.between(1, 3) : dice.below(3);
        for (int i = type.isArray() ? 1 - type.fields.size() : own; i > 0; i--) {
            int storage = switch (dice.below(type.isArray() ? 4 : 5)) {
                case 0 -> dice.among(I8, I16);
                case 1 -> fieldReference(type);
                default -> plan.numberType();
            };
            type.fields.add(new Field(storage, !dice.oneIn(type.isArray() ? 6 : 3), dice.bits()));
        }
    }

    private int fieldReference(Defined owner) {
        int heap = dice.oneIn(4)
                ? dice.among(HeapType.ANY, HeapType.EQ, HeapType.I31, HeapType.FUNCTION, HeapType.EXTERN)
                : dice.below(types.size());
        return reference(heap, dice.oneIn(2) || heap >= owner.index);
    }

    private int refined(int type, Defined owner) {
        if (!isReference(type)) {
            return type;
        }
        List<Integer> earlier = below(heapType(type)).stream()
                .filter(heap -> heap >= 0 && heap < owner.index)
                .toList();
        return earlier.isEmpty() || dice.oneIn(2)
                ? type
                : reference(dice.pick(earlier), isNullable(type) && dice.oneIn(2));
    }

    Defined get(int index) {
        return types.get(index);
    }

    List<Defined> ofKind(int kind) {
        return types.stream().filter(type -> type.kind == kind).toList();
    }

    /** The structures and arrays. */
    List<Defined> aggregates() {
        return types.stream().filter(type -> type.kind != HeapType.FUNCTION).toList();
    }

    int someReference() {
        return reference(dice.oneIn(4) ? dice.pick(ABSTRACT) : dice.below(types.size()), dice.oneIn(2));
    }

    private IntStream heaps() {
        return IntStream.concat(
                IntStream.range(0, types.size()), ABSTRACT.stream().mapToInt(heap -> heap));
    }

    /** The heap type and its subtypes, less the empty one. */
    List<Integer> below(int heap) {
        return heaps().filter(lower -> isBelow(lower, heap)).boxed().toList();
    }

    /** A type that a value of this heap type can be made with. */
    int inhabitant(int heap) {
        List<Integer> exact = below(heap).stream()
                .filter(other -> other >= 0 || other == HeapType.I31)
                .toList();
        return exact.isEmpty() ? heap : dice.pick(exact);
    }

    /** The type or one of its supertypes. */
    int wider(int type) {
        if (!isReference(type)) {
            return type;
        }
        List<Integer> above =
                heaps().filter(heap -> isBelow(heapType(type), heap)).boxed().toList();
        return reference(dice.pick(above), isNullable(type) || dice.oneIn(2));
    }

    /** The type or one of its subtypes. */
    int narrower(int type) {
        return reference(dice.pick(below(heapType(type))), isNullable(type) && dice.oneIn(3));
    }

    boolean isSubtype(int type, int other) {
        return (isReference(type) && isReference(other))
                ? isBelow(heapType(type), heapType(other)) && (isNullable(other) || !isNullable(type))
                : type == other;
    }

    boolean isBelow(int heap, int other) {
        return heap == other || (parent(heap) != heap && isBelow(parent(heap), other));
    }

    int top(int heap) {
        return parent(heap) == heap ? heap : top(parent(heap));
    }

    /** That of a top type is itself. */
    private int parent(int heap) {
        return switch (heap) {
            case HeapType.I31, HeapType.STRUCT, HeapType.ARRAY -> HeapType.EQ;
            case HeapType.EQ -> HeapType.ANY;
            default -> heap < 0 ? heap : get(heap).parent == NO_TYPE ? get(heap).kind : get(heap).parent;
        };
    }

    int bottom(int heap) {
        return switch (top(heap)) {
            case HeapType.FUNCTION -> HeapType.NO_FUNCTION;
            case HeapType.EXTERN -> HeapType.NO_EXTERN;
            case HeapType.EXCEPTION -> HeapType.NO_EXCEPTION;
            default -> HeapType.NONE;
        };
    }

    /** Spells a heap type, or the index that an instruction takes. */
    Snippet heap(int heap) {
        return signed(eitherIndex(heap));
    }

    /** Spells a value type. */
    Snippet value(int type) {
        return renumbered(type, this::eitherIndex);
    }

    /** Spells a function type. */
    Snippet function(FunctionType type) {
        return function(type, this::eitherIndex);
    }

    private int eitherIndex(int heap) {
        return copies.containsKey(heap) && dice.oneIn(3) ? copies.get(heap) : heap;
    }

    /** How many indices the types take. */
    int size() {
        return types.size() + copies.size();
    }

    /** The first entries of the type section. */
    List<Snippet> groups() {
        return groups;
    }

    private static Snippet definition(List<Defined> group, int shift) {
        IntUnaryOperator moved = heap -> heap >= group.getFirst().index ? heap + shift : heap;
        List<Snippet> members = new ArrayList<>();
        for (Defined type : group) {
            List<Snippet> fields = type.fields.stream()
                    .map(field -> code(renumbered(field.storage(), moved), field.isMutable() ? 1 : 0))
                    .toList();
            members.add(code(
                    type.isFinal ? FINAL : OPEN,
                    vector(type.parent == NO_TYPE ? List.of() : List.of(moved.applyAsInt(type.parent))),
                    switch (type.kind) {
                        case HeapType.STRUCT -> code(STRUCT_FORM, vector(fields));
                        case HeapType.ARRAY -> code(ARRAY_FORM, fields);
                        default -> function(type.signature, moved);
                    }));
        }
        return members.size() == 1 ? members.getFirst() : code(GROUP, vector(members));
    }

    private static Snippet function(FunctionType type, IntUnaryOperator indices) {
        Function<int[], Snippet> list = values -> vector(Arrays.stream(values)
                .mapToObj(each -> renumbered(each, indices))
                .toList());
        return code(FUNCTION_FORM, list.apply(type.parameters()), list.apply(type.results()));
    }

    private static Snippet renumbered(int type, IntUnaryOperator indices) {
        return valueType(isReference(type) ? reference(indices.applyAsInt(heapType(type)), isNullable(type)) : type);
    }
}
