package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;
import java.util.List;

/** Makes one function's loads and stores. Where they may go depends on what the module promises. */
abstract sealed class Accesses permits RawAccesses, ObjectAccesses {
    private static final int HAS_MEMORY_INDEX = 0x40;

    /** The code of an address, and the immediate offset that goes with it. */
    record Place(int memory, Snippet address, Snippet offset) {}

    final FunctionGenerator maker;
    final Plan plan;
    final Dice dice;
    final Scope scope;

    Accesses(FunctionGenerator maker, Plan plan, Scope scope) {
        this.maker = maker;
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
    }

    abstract Place place(Opcode access, int depth);

    abstract Snippet bulk(int depth);

    /** A statement that has to do with stack frames or pointers. */
    abstract Snippet framed(int depth);

    /** An address that a callee or the host may use. */
    abstract Snippet pointer();

    /** The operand of an indirect call, for the function in this slot. */
    abstract Snippet callee(Plan.Table table, Snippet slot);

    /** A statement that changes or looks at which functions an indirect call can reach. */
    abstract Snippet tableUse();

    /** What the function does first. */
    Snippet prologue() {
        return NOTHING;
    }

    /** What comes before even that. It is asked for last, when the rest of the function is known. */
    Snippet preamble() {
        return NOTHING;
    }

    /** What each handler of exceptions does first. */
    Snippet afterCatch() {
        return NOTHING;
    }

    /** What the function must do on each way out, which rules out tail calls unless it is nothing. */
    Snippet epilogue() {
        return NOTHING;
    }

    final Snippet load(int type, int depth) {
        return access(type, Operators.ingredientOf(type), depth);
    }

    final Snippet store(int depth) {
        return access(VOID, Operators.ingredientOf(plan.numberType()), depth);
    }

    final Cell word() {
        Place place = place(I32_STORE, 0);
        Snippet immediates = immediates(place, 0);
        return new Cell(
                I32,
                code(place.address(), I32_LOAD, immediates),
                value -> code(place.address(), value, I32_STORE, immediates));
    }

    private static Snippet immediates(Place place, int alignment) {
        return code(
                place.memory() == 0 ? code(alignment) : code(alignment | HAS_MEMORY_INDEX, place.memory()),
                place.offset());
    }

    final Snippet atomic(int depth) {
        int type = dice.oneIn(3) ? VOID : plan.integerType();
        Snippet access = access(type, Ingredient.ATOMICS, depth);
        return type == VOID ? access : code(access, LOCAL_SET, scope.variable(type));
    }

    private Snippet access(int result, Ingredient ingredient, int depth) {
        List<Opcode> choices = Operators.accesses(result, ingredient);
        Opcode opcode = dice.oneIn(2) ? choices.getFirst() : dice.pick(choices);
        Place place = place(opcode, depth);
        boolean isAligned = !dice.oneIn(4) || ingredient == Ingredient.ATOMICS;
        int alignment = isAligned ? Integer.numberOfTrailingZeros(opcode.width()) : 0;
        List<Snippet> values = Arrays.stream(Operators.operands(opcode))
                .skip(1)
                .mapToObj(type -> maker.expressions().exact(type, depth))
                .toList();
        return code(
                place.address(),
                values,
                opcode,
                immediates(place, alignment),
                opcode.immediate() == Immediate.LANE_ACCESS ? code(dice.below(16 / opcode.width())) : NOTHING);
    }
}
