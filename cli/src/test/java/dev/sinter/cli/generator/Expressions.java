package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Ingredient.*;
import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes code that pushes one value. An engine may choose the bits of a NaN that it computes, so a float's bits are
 * shown only through {@link #exact}, and a vector's NaNs are replaced as soon as they are computed.
 */
final class Expressions {
    private static final List<String> COMPARISONS =
            List.of("eq", "ne", "lt_s", "lt_u", "gt_s", "gt_u", "le_s", "le_u", "ge_s", "ge_u");
    private static final List<String> ARITHMETIC =
            List.of("add", "add", "sub", "mul", "and", "and", "or", "xor", "shl", "shr_s", "shr_u");
    private static final List<String> SHIFTS = List.of("shl", "shr_s", "shr_u", "rotl");
    private static final List<String> JOINS = List.of("and", "or", "xor", "add");

    private interface Form {
        Snippet make(int type, int depth);
    }

    private final FunctionGenerator maker;
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;
    private final Menu<Form> forms;
    private final Menu<Form> referenceForms;

    Expressions(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
        forms = new Menu<>(plan);
        referenceForms = new Menu<>(plan);
        addCommonForms(forms);
        addCommonForms(referenceForms);
        addNumericForms();
        referenceForms.add(BASICS, 14, (type, depth) -> maker.references().of(type, depth));
    }

    private void addCommonForms(Menu<Form> menu) {
        menu.add(BASICS, 6, (type, _) -> leaf(type));
        menu.add(BASICS, 2, (type, depth) -> either(type, of(type, depth), of(type, depth), depth));
        menu.add(BASICS, 1, (type, depth) -> code(of(type, depth), LOCAL_TEE, scope.variable(type)));
        menu.add(BASICS, 1, (type, depth) -> code(maker.statement(depth), of(type, depth)));
        menu.add(REPEATS, 1, (type, depth) -> dice.motif(() -> of(type, Math.min(depth, 2))));
        menu.add(BRANCHES, 1, (type, depth) -> maker.branches().yielding(depth, type));
        menu.add(GLOBALS, 2, (type, _) -> global(type));
        menu.add(CALLS, 2, (type, depth) -> maker.calls().yielding(type, depth));
        menu.add(
                EXCEPTIONS,
                1,
                (type, depth) -> dice.oneIn(3) ? maker.exceptions().yielding(depth - 1, type) : leaf(type));
    }

    private void addNumericForms() {
        forms.add(BASICS, 10, this::arithmetic);
        forms.add(BASICS, 2, this::idiom);
        forms.add(BASICS, 2, (type, depth) -> type == I32 ? condition(depth) : leaf(type));

        for (Ingredient ingredient : List.of(BASICS, WIDE_INTEGERS, FLOATS, VECTORS, RELAXED_VECTORS)) {
            forms.add(ingredient, 5, (type, depth) -> computation(type, ingredient, depth));
        }

        forms.add(LOADS, 3, (type, depth) -> maker.accesses().load(type, depth));
        forms.add(REFERENCES, 3, (type, depth) -> maker.aggregates().read(type, depth));
        forms.add(
                REFERENCES, 1, (type, depth) -> type == I32 ? maker.references().question(depth + 1) : leaf(type));
    }

    Snippet of(int type, int depth) {
        scope.spend(1);
        Menu<Form> menu = isReference(type) ? referenceForms : forms;
        return plan.piece(depth <= 0 ? leaf(type) : menu.choose().make(type, depth - 1), plan.specimens.plain(type));
    }

    Snippet all(int[] types, int depth) {
        return code(Arrays.stream(types).mapToObj(type -> of(type, depth)).toList());
    }

    Snippet leaf(int type) {
        if (dice.oneIn(4)) {
            return plan.specimens.of(type);
        }
        return isReference(type) ? code(LOCAL_GET, maker.references().local(type)) : scope.read(type);
    }

    Snippet either(int type, Snippet one, Snippet other, int depth) {
        Snippet select = isReference(type) ? code(SELECT_TYPED, 1, plan.hierarchy.value(type)) : code(SELECT);
        return code(one, other, condition(depth), select);
    }

    /** An i32 with no bits outside the mask. */
    Snippet masked(int mask, int depth) {
        return code(of(I32, depth), i32(mask), I32_AND);
    }

    /** A value whose bits are the same on every engine. */
    Snippet exact(int type, int depth) {
        if (type != F32 && type != F64) {
            return of(type, depth);
        }
        boolean isSingle = type == F32;
        return switch (dice.below(8)) {
            case 0 -> plan.constants.of(type);
            case 1 -> maker.accesses().load(type, depth - 1);
            case 2 -> code(of(isSingle ? I32 : I64, depth - 1), isSingle ? F32_REINTERPRET_I32 : F64_REINTERPRET_I64);
            case 3 ->
                code(exact(type, depth), dice.pick(isSingle ? List.of(F32_NEG, F32_ABS) : List.of(F64_NEG, F64_ABS)));
            default -> code(of(type, depth), withoutNan(type));
        };
    }

    /** Replaces the float on the stack by a number if it is a NaN. */
    Snippet withoutNan(int type) {
        return replaceNans(type, type == F32 ? F32_EQ : F64_EQ, SELECT);
    }

    private Snippet replaceNans(int type, Opcode equality, Opcode selection) {
        int value = scope.scratch(type);
        return code(LOCAL_TEE, value, constant(type, 77), LOCAL_GET, value, LOCAL_GET, value, equality, selection);
    }

    /** Conditions test few subjects against few bounds, so that one often decides another. */
    Snippet condition(int depth) {
        if (plan.has(REFERENCES) && dice.oneIn(8)) {
            return maker.references().question(0);
        }
        int type = plan.integerType();
        return switch (dice.below(depth <= 0 ? 5 : 9)) {
            case 0, 1, 2 -> comparison(type, subject(type), plan.constants.of(type));
            case 3 -> comparison(type, subject(type), subject(type));
            case 4 -> type == I32 && dice.oneIn(2) ? subject(I32) : code(subject(type), Operators.integer(type, "eqz"));
            case 5 -> comparison(type, of(type, depth - 1), of(type, depth - 1));
            case 6 -> code(condition(depth - 1), condition(depth - 1), Operators.integer(I32, dice.detail(JOINS)));
            case 7 -> code(condition(depth - 1), I32_EQZ);
            default -> of(I32, depth - 1);
        };
    }

    Snippet comparison(int type, Snippet left, Snippet right) {
        return code(
                dice.oneIn(5) ? code(right, left) : code(left, right),
                Operators.integer(type, dice.detail(COMPARISONS)));
    }

    Snippet subject(int type) {
        return dice.oneIn(4) ? withConstant(type, scope.read(type)) : scope.read(type);
    }

    Snippet withConstant(int type, Snippet operand) {
        return code(operand, plan.constants.of(type), Operators.integer(type, dice.detail(ARITHMETIC)));
    }

    private Snippet global(int type) {
        List<Plan.Global> fitting = plan.globalsOf(type);
        return fitting.isEmpty()
                ? leaf(type)
                : code(GLOBAL_GET, plan.global(dice.detail(fitting).index()));
    }

    private Snippet arithmetic(int type, int depth) {
        if (type != I32 && type != I64) {
            return computation(type, Operators.ingredientOf(type), depth);
        }
        return dice.oneIn(2)
                ? withConstant(type, of(type, depth))
                : code(of(type, depth), of(type, depth), Operators.integer(type, dice.detail(ARITHMETIC)));
    }

    /** Shapes that rules look for, and that chance alone would seldom make. */
    private Snippet idiom(int type, int depth) {
        Snippet left = of(type, Math.min(depth, 1));
        Snippet right = leaf(type);
        if (type != I32 && type != I64) {
            return code(left, dice.oneIn(2) ? left : right, condition(0), SELECT);
        }
        int width = type == I32 ? Integer.SIZE : Long.SIZE;
        int count = dice.oneIn(2) ? dice.among(1, 8, 16, 24, 31, 32) : dice.below(width + 1);
        Snippet shifted = shift(type, left, count);
        Opcode join = Operators.integer(type, dice.pick(JOINS));
        return switch (dice.below(6)) {
            case 0 -> shift(type, shifted, count);
            case 1 -> code(shifted, shift(type, left, width - count), join);
            case 2 -> code(withConstant(type, left), withConstant(type, left), join);
            case 3 -> code(left, right, comparison(type, left, right), SELECT);
            case 4 ->
                code(left, right, join, dice.oneIn(2) ? left : right, Operators.integer(type, dice.pick(ARITHMETIC)));
            default -> withConstant(type, withConstant(type, shifted));
        };
    }

    private Snippet shift(int type, Snippet operand, int count) {
        return code(operand, constant(type, count), Operators.integer(type, dice.pick(SHIFTS)));
    }

    /** Any operation of the opcode table. */
    Snippet computation(int type, Ingredient ingredient, int depth) {
        List<Opcode> choices = Operators.computations(type, ingredient);
        if (choices.isEmpty()) {
            return arithmetic(type, depth);
        }
        Opcode opcode = dice.pick(choices);
        int[] types = Operators.operands(opcode);
        boolean showsBits = type == V128
                || opcode.text().contains("reinterpret")
                || opcode.text().endsWith("copysign");
        List<Snippet> operands = new ArrayList<>();
        for (int operand : types) {
            if (!operands.isEmpty() && dice.oneIn(3)) {
                operands.add(operand == types[0] && dice.oneIn(3) ? operands.getFirst() : plan.constants.of(operand));
            } else {
                operands.add(showsBits ? exact(operand, depth) : of(operand, depth));
            }
        }
        if (opcode.has(Traits.TRAPS) && !plan.takesRisk()) {
            operands.add(tame(operands.removeLast(), types[0]));
        }
        Snippet lane = opcode.immediate() == Immediate.LANE ? code(dice.detail(16 / opcode.width())) : NOTHING;
        return code(operands, opcode, lane, type == V128 ? withoutNanLanes(opcode) : NOTHING);
    }

    /** An operand that is unlikely to make a division or a truncation trap. */
    private Snippet tame(Snippet operand, int type) {
        return switch (type) {
            case F32 -> code(operand, I32_TRUNC_SAT_F32_U, i32(0xffff), I32_AND, F32_CONVERT_I32_S);
            case F64 -> code(operand, I32_TRUNC_SAT_F64_U, i32(0xffff), I32_AND, F64_CONVERT_I32_S);
            default -> {
                long divisor = plan.constants.integer();
                yield dice.oneIn(3) || (int) divisor == 0
                        ? code(operand, constant(type, 1), Operators.integer(type, "or"))
                        : constant(type, divisor);
            }
        };
    }

    private Snippet withoutNanLanes(Opcode opcode) {
        if (!opcode.text().startsWith("f")) {
            return NOTHING;
        }
        return replaceNans(V128, opcode.text().startsWith("f32x4") ? F32X4_EQ : F64X2_EQ, V128_BITSELECT);
    }

    Snippet shuffle(int depth) {
        int stride = dice.among(0, 1, 1, 2, 7);
        int first = dice.among(0, 0, 8, 16, 31);
        List<Integer> lanes = IntStream.range(0, 16)
                .mapToObj(lane -> (first + lane * stride) % 32)
                .toList();
        return code(of(V128, depth), of(V128, depth), I8X16_SHUFFLE, lanes);
    }
}
