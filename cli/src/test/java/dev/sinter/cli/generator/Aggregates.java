package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.cli.generator.Hierarchy.Defined;
import dev.sinter.cli.generator.Hierarchy.Field;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes structures and arrays, and the reads and writes of their fields. */
final class Aggregates {
    /** A field of a structure, or the elements of an array. */
    private record Member(Defined owner, int position) {
        Field field() {
            return owner.fields.get(position);
        }
    }

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;
    private final Hierarchy hierarchy;
    private final List<Member> members = new ArrayList<>();

    Aggregates(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
        this.hierarchy = plan.hierarchy;
        for (Defined type : hierarchy.aggregates()) {
            IntStream.range(0, type.fields.size()).forEach(position -> members.add(new Member(type, position)));
        }
    }

    Snippet allocation(Defined type, int depth) {
        Snippet index = hierarchy.heap(type.index);
        Field first = type.fields.getFirst();
        boolean isDefault = dice.oneIn(6)
                && type.fields.stream().allMatch(field -> !isReference(field.type()) || isNullable(field.type()));
        if (!type.isArray()) {
            return isDefault
                    ? code(STRUCT_NEW_DEFAULT, index)
                    : code(
                            type.fields.stream()
                                    .map(field -> content(field, depth - 1))
                                    .toList(),
                            STRUCT_NEW,
                            index);
        }
        int least = plan.takesRisk() ? 0 : Specimens.LEAST_LENGTH;
        Snippet length = dice.oneIn(2) ? i32(least) : code(maker.expressions().masked(1, 0), i32(least), I32_ADD);
        if (isDefault) {
            return code(length, ARRAY_NEW_DEFAULT, index);
        }
        return switch (dice.below(5)) {
            case 0, 1 -> code(content(first, depth), length, ARRAY_NEW, index);
            case 2, 3 ->
                code(
                        IntStream.range(0, least)
                                .mapToObj(_ -> content(first, 0))
                                .toList(),
                        ARRAY_NEW_FIXED,
                        index,
                        least);
            default ->
                code(
                        offset(),
                        length,
                        isReference(first.type()) ? ARRAY_NEW_ELEM : ARRAY_NEW_DATA,
                        index,
                        segment(type));
        };
    }

    private Snippet content(Field field, int depth) {
        return plan.specimens.content(field, () -> maker.expressions().of(field.type(), depth));
    }

    /** The passive segment that has elements for this array. */
    private int segment(Defined array) {
        return isReference(array.fields.getFirst().type())
                ? Segments.FIRST_FOR_ARRAYS + Segments.arraysOfReferences(plan).indexOf(array)
                : Plan.SEGMENTS - 1;
    }

    /** Where a range of up to three elements starts. */
    private Snippet offset() {
        return plan.takesRisk() ? i32(dice.among(-1, 4, 5, 100)) : i32(dice.below(2));
    }

    private Snippet element() {
        if (plan.takesRisk()) {
            return dice.oneIn(2)
                    ? i32(dice.among(-1, 4, 5))
                    : maker.expressions().masked(7, 0);
        }
        return dice.oneIn(3)
                ? maker.expressions().masked(Specimens.LEAST_LENGTH - 1, 0)
                : i32(dice.detail(List.of(0, 0, 0, 1, 1, 3)));
    }

    private Cell cell(Member member, Snippet object) {
        Field field = member.field();
        boolean isArray = member.owner().isArray();
        Snippet place = isArray ? code(object, element()) : object;
        Snippet immediates = code(hierarchy.heap(member.owner().index), isArray ? NOTHING : code(member.position()));
        List<Opcode> reads = isArray
                ? List.of(ARRAY_GET, ARRAY_GET_S, ARRAY_GET_U)
                : List.of(STRUCT_GET, STRUCT_GET_S, STRUCT_GET_U);
        return new Cell(
                field.type(),
                code(place, reads.get(field.isPacked() ? dice.between(1, 2) : 0), immediates),
                value -> field.isMutable()
                        ? code(
                                place,
                                plan.specimens.content(field, () -> value),
                                isArray ? ARRAY_SET : STRUCT_SET,
                                immediates)
                        : NOTHING);
    }

    /** The same member as its owner, or one of that type's supertypes, has it. */
    private Member inherited(Member member) {
        int parent = member.owner().parent;
        return parent != Hierarchy.NO_TYPE
                        && member.position() < hierarchy.get(parent).fields.size()
                        && dice.oneIn(2)
                ? inherited(new Member(hierarchy.get(parent), member.position()))
                : member;
    }

    private Member someMember(Defined type) {
        return inherited(new Member(type, dice.below(type.fields.size())));
    }

    /** A member that can be written, if there is one. */
    private Member mutableMember() {
        List<Member> mutable =
                members.stream().filter(member -> member.field().isMutable()).toList();
        return dice.detail(mutable.isEmpty() ? members : mutable);
    }

    /** A field of an object that some local holds. */
    Cell someCell() {
        Member member = mutableMember();
        return cell(member, code(LOCAL_GET, maker.references().local(reference(member.owner().index, false))));
    }

    Snippet read(int type, int depth) {
        List<Member> fitting = members.stream()
                .filter(member -> hierarchy.isSubtype(member.field().type(), type))
                .toList();
        if (fitting.isEmpty()) {
            return maker.expressions().leaf(type);
        }
        Member member = dice.detail(fitting);
        return cell(member, maker.references().receiver(member.owner().index, depth))
                .read();
    }

    Snippet write(int depth) {
        Member member = mutableMember();
        Cell cell = cell(inherited(member), maker.references().receiver(member.owner().index, depth));
        return cell.write().apply(maker.expressions().of(cell.type(), depth));
    }

    /** Shows the fields of an object, without following references. The code has no branches. */
    Snippet contents(Defined type, Snippet object) {
        List<Snippet> parts = new ArrayList<>();
        if (type.isArray()) {
            parts.add(maker.observe(code(object, ARRAY_LEN), I32));
        }
        for (int i = 0; i < 2; i++) {
            Cell cell = cell(someMember(type), object);
            parts.add(
                    isReference(cell.type())
                            ? maker.observe(code(cell.read(), REF_IS_NULL), I32)
                            : maker.observe(cell.read(), cell.type()));
        }
        return code(parts);
    }

    /** An operation on a range of an array, between two reads of an element. */
    Snippet bulk(int depth) {
        Defined type = dice.pick(hierarchy.ofKind(HeapType.ARRAY));
        Field field = type.fields.getFirst();
        if (!field.isMutable()) {
            return NOTHING;
        }
        Snippet array = code(LOCAL_GET, maker.references().local(reference(type.index, plan.takesRisk())));
        Snippet index = hierarchy.heap(type.index);
        Snippet length = dice.oneIn(3) ? maker.expressions().masked(3, 0) : i32(dice.below(4));
        Defined source = dice.pick(hierarchy.ofKind(HeapType.ARRAY).stream()
                .filter(other -> hierarchy.isSubtype(other.fields.getFirst().storage(), field.storage()))
                .toList());
        Opcode init = isReference(field.type()) ? ARRAY_INIT_ELEM : ARRAY_INIT_DATA;
        Snippet operation = switch (dice.below(3)) {
            case 0 -> code(content(field, depth), length, ARRAY_FILL, index);
            case 1 -> code(offset(), length, init, index, segment(type));
            default ->
                code(
                        code(maker.references().receiver(source.index, depth), offset(), length),
                        code(ARRAY_COPY, index, hierarchy.heap(source.index)));
        };
        Cell cell = cell(new Member(type, 0), array);
        return code(maker.show(cell), array, offset(), operation, maker.show(cell));
    }

    /** Reads and writes of one field through two references, which may be the same, with calls between. */
    Snippet aliasing(int depth) {
        Member member = mutableMember();
        Member view = inherited(member);
        int one = maker.references().local(reference(member.owner().index, false));
        int wide = reference(view.owner().index, false);
        int other = scope.newLocal(wide);
        Snippet chosen = maker.expressions()
                .either(wide, code(LOCAL_GET, one), maker.expressions().of(wide, 1), 0);
        List<Cell> cells = List.of(cell(member, code(LOCAL_GET, one)), cell(view, code(LOCAL_GET, other)));
        Supplier<Snippet> step = () -> switch (dice.below(7)) {
            case 0, 1, 2 -> maker.change(dice.pick(cells));
            case 3, 4 -> maker.show(dice.pick(cells));
            case 5 -> scope.repeated(1, other, () -> maker.calls().statement(1));
            default -> scope.repeated(1, other, () -> maker.statement(depth));
        };
        Supplier<Snippet> steps = () -> maker.several(dice.between(2, 5), step);
        return code(
                code(chosen, LOCAL_SET, other),
                dice.oneIn(4) ? maker.loops().brief(steps) : steps.get(),
                maker.show(cells.getFirst()));
    }

    /** A new object in a local that other code does not know of, so that it escapes on few paths or on none. */
    Snippet confined(int depth) {
        Defined type = dice.pick(hierarchy.aggregates());
        int held = reference(type.index, dice.oneIn(2));
        int current = scope.newLocal(held);
        int previous = scope.newLocal(held);
        Snippet start = code(allocation(type, 1), LOCAL_TEE, current, LOCAL_SET, previous);
        Supplier<Snippet> use = () -> use(type, current, previous);
        Supplier<Snippet> step = () -> switch (dice.below(8)) {
            case 0, 1 -> maker.branches().when(maker.expressions().condition(0), use);
            case 2 -> maker.loops().brief(() -> maker.several(3, use));
            case 3 -> maker.statement(depth);
            case 4 ->
                plan.has(Ingredient.EXCEPTIONS)
                        ? maker.exceptions().watching(List.of(cell(someMember(type), code(LOCAL_GET, current))), 0)
                        : use.get();
            default -> use.get();
        };
        return code(
                start,
                maker.several(dice.between(1, 5), step),
                plan.piece(contents(type, code(LOCAL_GET, dice.among(current, current, previous))), NOTHING));
    }

    private Snippet use(Defined type, int current, int previous) {
        Snippet object = code(LOCAL_GET, dice.among(current, current, previous));
        int held = scope.typeOf(current);
        return switch (dice.below(14)) {
            case 0, 1, 2, 3, 4 -> maker.change(cell(someMember(type), object));
            case 5, 6, 7 -> maker.show(cell(someMember(type), object));
            case 8 -> code(LOCAL_GET, current, LOCAL_SET, previous, allocation(type, 1), LOCAL_SET, current);
            case 9 -> maker.observe(code(object, LOCAL_GET, previous, REF_EQ), I32);
            case 10 -> maker.observe(code(object, maker.expressions().leaf(held), REF_EQ), I32);
            case 11 -> maker.observe(object, held);
            default -> {
                int variable = scope.variable(hierarchy.wider(held));
                Snippet escape =
                        code(object, LOCAL_TEE, variable, maker.references().bound(scope.typeOf(variable), 0));
                yield dice.oneIn(2) ? maker.change(cell(someMember(type), object)) : escape;
            }
        };
    }
}
