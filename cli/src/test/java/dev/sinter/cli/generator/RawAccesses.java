package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.HeapType;
import java.util.List;

/** A finished module promises nothing: its accesses overlap, wholly or in part, and sometimes fault. */
final class RawAccesses extends Accesses {
    private static final int FRAME_BYTES = 32;

    /** The local with the address of the innermost stack frame, or -1. */
    private int frame = -1;

    RawAccesses(FunctionGenerator maker, Plan plan, Scope scope) {
        super(maker, plan, scope);
    }

    @Override
    Place place(Opcode access, int depth) {
        Plan.Memory memory = dice.detail(plan.memories);
        Snippet address = address(depth);
        int offset = plan.takesRisk() && dice.oneIn(3)
                ? dice.among(Plan.PAGE - 16, Plan.PAGE - 4, Integer.MAX_VALUE, -4)
                : dice.detail(List.of(0, 0, 0, 0, 4, 4, 8, 8, 16, 1, 2, 3, 7));
        if (access.feature() == Feature.ATOMICS && !plan.takesRisk()) {
            address = code(address, i32(-Long.BYTES), I32_AND);
            offset &= -Long.BYTES;
        }
        return new Place(memory.index(), widen(address, memory), code(offset));
    }

    private static Snippet widen(Snippet value, Plan.Memory memory) {
        return memory.addressType() == I64 ? code(value, I64_EXTEND_I32_U) : value;
    }

    private Snippet address(int depth) {
        Expressions expressions = maker.expressions();
        if (plan.takesRisk()) {
            return switch (dice.below(3)) {
                case 0 -> i32(Plan.PAGE - dice.below(24));
                case 1 -> code(pointer(), i32(dice.among(-4, -8, Plan.PAGE - 32)), I32_ADD);
                default -> expressions.leaf(I32);
            };
        }
        if (dice.below(3) > 0 && frame >= 0) {
            return code(LOCAL_GET, frame, dice.oneIn(4) ? code(expressions.masked(12, 0), I32_ADD) : NOTHING);
        }
        return switch (dice.below(8)) {
            case 0, 1 -> i32(4 * dice.detail(4));
            case 2 -> i32(dice.detail(Plan.BUSY_BYTES));
            case 3, 4 -> pointer();
            case 5 -> code(pointer(), i32(dice.among(1, 4, 8)), I32_ADD);
            case 6 -> code(pointer(), i32(dice.among(0, 4, 16)), expressions.condition(0), SELECT);
            default -> expressions.masked(dice.among(7, 28, Plan.BUSY_BYTES - 1), depth);
        };
    }

    /** One of a few addresses that are not known until the code runs. */
    @Override
    Snippet pointer() {
        return dice.motif(() -> code(scope.read(I32), i32(dice.among(12, 15, Plan.BUSY_BYTES - 4)), I32_AND));
    }

    /** Code in a frame like a C compiler's. Nothing makes it private: it lies among the other busy bytes. */
    @Override
    Snippet framed(int depth) {
        int outer = frame;
        int base = scope.newLocal(I32);
        frame = base;
        Snippet escape = dice.oneIn(2) ? code(LOCAL_GET, base, LOCAL_SET, scope.variable(I32)) : NOTHING;
        Snippet body = code(store(1), escape, maker.statements(depth), maker.observe(load(I32, 0), I32));
        frame = outer;
        return code(
                code(GLOBAL_GET, plan.stackPointer, i32(FRAME_BYTES), I32_SUB, LOCAL_TEE, base),
                code(GLOBAL_SET, plan.stackPointer),
                body,
                code(LOCAL_GET, base, i32(FRAME_BYTES), I32_ADD, GLOBAL_SET, plan.stackPointer));
    }

    @Override
    Snippet bulk(int depth) {
        Plan.Memory memory = dice.pick(plan.memories);
        int index = memory.index();
        Snippet target = widen(address(depth), memory);
        Snippet length = dice.oneIn(4) ? maker.expressions().masked(15, 0) : i32(dice.among(0, 1, 2, 3, 4, 8, 16, 21));
        Snippet narrow = memory.addressType() == I64 ? code(I32_WRAP_I64) : NOTHING;
        // The last data segment is passive; the others are empty once they have been copied in.
        int segment = plan.takesRisk() ? dice.below(Plan.SEGMENTS) : Plan.SEGMENTS - 1;
        return switch (dice.below(10)) {
            case 0, 1, 2 ->
                code(target, widen(address(depth), memory), widen(length, memory), MEMORY_COPY, index, index);
            case 3, 4, 5 -> code(target, maker.expressions().leaf(I32), widen(length, memory), MEMORY_FILL, index);
            case 6, 7 -> code(target, i32(dice.below(4)), length, MEMORY_INIT, segment, index);
            case 8 ->
                plan.takesRisk() ? code(DATA_DROP, segment) : maker.observe(code(MEMORY_SIZE, index, narrow), I32);
            default -> code(widen(i32(dice.below(2)), memory), MEMORY_GROW, index, narrow, maker.consume(I32));
        };
    }

    @Override
    Snippet callee(Plan.Table table, Snippet slot) {
        return slot;
    }

    @Override
    Snippet tableUse() {
        int table = dice.pick(plan.tables).index();
        int other = dice.pick(plan.tables).index();
        Snippet function = plan.takesRisk()
                ? code(REF_NULL, signed(HeapType.FUNCTION))
                : code(REF_FUNC, plan.tabledFunction().index);
        Snippet length = i32(dice.below(3));
        // The last element segment is passive.
        int segment = Plan.SEGMENTS - 1;
        return switch (dice.below(8)) {
            case 0 -> code(slot(), function, TABLE_SET, table);
            case 1 -> code(slot(), slot(), TABLE_GET, other, TABLE_SET, table);
            case 2 -> code(slot(), slot(), length, TABLE_COPY, table, other);
            case 3 -> code(slot(), function, length, TABLE_FILL, table);
            case 4 -> code(slot(), i32(0), length, TABLE_INIT, segment, table);
            case 5 -> code(function, length, TABLE_GROW, table, maker.consume(I32));
            case 6 -> maker.observe(code(slot(), TABLE_GET, table, REF_IS_NULL), I32);
            default -> plan.takesRisk() ? code(ELEM_DROP, segment) : maker.observe(code(TABLE_SIZE, table), I32);
        };
    }

    private Snippet slot() {
        return dice.oneIn(2)
                ? i32(dice.below(Plan.TABLE_SIZE - 1))
                : maker.expressions().masked(plan.takesRisk() ? 15 : 3, 0);
    }
}
