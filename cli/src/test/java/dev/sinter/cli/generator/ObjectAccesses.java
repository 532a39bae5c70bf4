package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Traits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object file keeps a C compiler's promises, and never shows an address, which the linker is free to choose.
 *
 * <p>Each access stays within a data object, the function's frame, or the bytes behind a pointer. Pointers are kept apart
 * from other values: in one local, in one cell of the frame, in one static cell, and in parameters. A pointer into a frame
 * only ever travels to callees, so none dangles.
 */
final class ObjectAccesses extends Accesses {
    private static final int FRAME_DATA_BYTES = 32;
    private static final int FRAME_BYTES = 48;
    private static final int WORD_ALIGNMENT = 2;

    /** Bytes that an access may choose among. They start at the value of {@code base}, or else at the object. */
    private record Region(@Nullable Snippet base, int object, int size) {}

    private final int pointerLocal;
    /** The local with the frame's address, or -1 if there is no frame. */
    private final int frame;
    /** Whether the frame is used only as words at constant offsets, as is code that has not been optimised. */
    private final boolean isTidy;

    private final boolean lendsFrame;
    /** The local in which a function that catches, but has no frame, keeps the stack pointer; or -1. */
    private int stackAtEntry = -1;

    ObjectAccesses(FunctionGenerator maker, Plan plan, Scope scope) {
        super(maker, plan, scope);
        pointerLocal = scope.newLocal(I32);
        frame = dice.oneIn(2) && plan.has(Ingredient.STORES) ? scope.newLocal(I32) : -1;
        isTidy = dice.oneIn(2);
        lendsFrame = dice.oneIn(2) && frame >= 0;
    }

    @Override
    Snippet prologue() {
        int last = scope.function.type.parameters().length - 1;
        boolean isGiven = plan.isPointer(scope.function.type, last) && !scope.function.ignores(last);
        List<Snippet> parts = new ArrayList<>();
        parts.add(code(isGiven ? code(LOCAL_GET, last) : staticPointer(), LOCAL_SET, pointerLocal));
        if (frame >= 0) {
            Snippet stackPointer = plan.global(plan.stackPointer);
            parts.add(code(
                    GLOBAL_GET, stackPointer, i32(FRAME_BYTES), I32_SUB, LOCAL_TEE, frame, GLOBAL_SET, stackPointer));
            for (int offset = 0; offset < FRAME_DATA_BYTES; offset += Integer.BYTES) {
                parts.add(code(LOCAL_GET, frame, maker.expressions().leaf(I32), I32_STORE, WORD_ALIGNMENT, offset));
            }
            parts.add(code(LOCAL_GET, frame, LOCAL_GET, pointerLocal, I32_STORE, WORD_ALIGNMENT, FRAME_DATA_BYTES));
        }
        return code(parts);
    }

    @Override
    Snippet preamble() {
        return stackAtEntry < 0 ? NOTHING : code(GLOBAL_GET, plan.global(plan.stackPointer), LOCAL_SET, stackAtEntry);
    }

    /** As in LLVM's code, the handler closes the frames that were unwound. The static cell may point into one. */
    @Override
    Snippet afterCatch() {
        if (frame < 0 && stackAtEntry < 0) {
            stackAtEntry = scope.newLocal(I32);
        }
        return code(
                code(LOCAL_GET, frame < 0 ? stackAtEntry : frame, GLOBAL_SET, plan.global(plan.stackPointer)),
                writeCell(address(0, 0)));
    }

    @Override
    Snippet epilogue() {
        return frame < 0
                ? NOTHING
                : code(LOCAL_GET, frame, i32(FRAME_BYTES), I32_ADD, GLOBAL_SET, plan.global(plan.stackPointer));
    }

    @Override
    Place place(Opcode access, int depth) {
        int width = access.width();
        if (dice.oneIn(2) && frame >= 0 && (!isTidy || width == Integer.BYTES)) {
            return isTidy
                    ? new Place(
                            0,
                            code(LOCAL_GET, frame),
                            code(Integer.BYTES * dice.below(FRAME_DATA_BYTES / Integer.BYTES)))
                    : within(new Region(code(LOCAL_GET, frame), 0, FRAME_DATA_BYTES), width, depth);
        }
        return within(region(width, access.has(Traits.WRITES_MEMORY)), width, depth);
    }

    private Region region(int width, boolean writes) {
        List<Plan.Data> fitting = plan.data.stream()
                .filter(data -> data.size() >= width && (data.isWritten() || !writes))
                .toList();
        Plan.Data data = dice.detail(fitting);
        Plan.Data other = dice.pick(fitting);
        return switch (dice.below(8)) {
            case 0, 1, 2 -> new Region(pointer(), 0, Plan.POINTED_BYTES);
            case 3 ->
                new Region(
                        either(address(data.index(), 0), address(other.index(), 0)),
                        0,
                        Math.min(data.size(), other.size()));
            default -> new Region(null, data.index(), data.size());
        };
    }

    /** Splits a position among an index, an addition and the offset, in the ways that compilers do. */
    private Place within(Region region, int width, int depth) {
        int room = region.size() - width;
        int mask = dice.oneIn(3) ? Integer.highestOneBit(room + 1) - 1 & dice.among(-1, -4, 4) : 0;
        int position = dice.oneIn(2) ? 0 : dice.detail(room - mask + 1) & (dice.oneIn(4) ? -1 : -width);
        int offset = dice.oneIn(2) ? position : position & dice.among(0, 4, 8);
        int added = position - offset;
        Snippet index = mask == 0 ? NOTHING : maker.expressions().masked(mask, depth);
        Snippet indexed = mask == 0 ? NOTHING : code(index, I32_ADD);
        if (region.base() != null) {
            return new Place(
                    0, code(region.base(), added == 0 ? NOTHING : code(i32(added), I32_ADD), indexed), code(offset));
        }
        int bias = dice.among(0, 0, 0, 8, 100);
        return dice.oneIn(2)
                ? new Place(0, mask == 0 ? i32(0) : index, offset(region.object(), position))
                : new Place(
                        0,
                        code(
                                address(region.object(), added - bias),
                                indexed,
                                bias == 0 ? NOTHING : code(i32(bias), I32_ADD)),
                        code(offset));
    }

    private Snippet either(Snippet one, Snippet other) {
        return code(one, other, maker.expressions().condition(0), SELECT);
    }

    private Snippet address(int object, int addend) {
        return code(I32_CONST, plan.dataAddress(RelocationType.MEMORY_ADDR_SLEB, object, addend));
    }

    private Snippet offset(int object, int addend) {
        return plan.dataAddress(RelocationType.MEMORY_ADDR_LEB, object, addend);
    }

    private Snippet staticPointer() {
        Plan.Data data =
                dice.detail(plan.data.stream().filter(Plan.Data::isPointedAt).toList());
        return address(data.index(), dice.below(data.size() - Plan.POINTED_BYTES + 1) & -Integer.BYTES);
    }

    @Override
    Snippet pointer() {
        Snippet local = code(LOCAL_GET, pointerLocal);
        return switch (dice.below(10)) {
            case 0, 1 -> staticPointer();
            case 2 -> readCell();
            case 3 -> frame < 0 ? local : code(LOCAL_GET, frame, I32_LOAD, WORD_ALIGNMENT, FRAME_DATA_BYTES);
            case 4, 5, 6 -> lendsFrame ? code(LOCAL_GET, frame, i32(dice.among(0, 4, 8, 16)), I32_ADD) : local;
            case 7 -> either(pointer(), pointer());
            default -> local;
        };
    }

    private Snippet readCell() {
        return code(i32(0), I32_LOAD, WORD_ALIGNMENT, offset(plan.cell(), 0));
    }

    private Snippet writeCell(Snippet pointer) {
        return code(i32(0), pointer, I32_STORE, WORD_ALIGNMENT, offset(plan.cell(), 0));
    }

    @Override
    Snippet framed(int depth) {
        return switch (dice.below(6)) {
            case 0, 1 -> code(pointer(), LOCAL_SET, pointerLocal);
            case 2 ->
                frame < 0 ? NOTHING : code(LOCAL_GET, frame, pointer(), I32_STORE, WORD_ALIGNMENT, FRAME_DATA_BYTES);
            case 3 -> writeCell(staticPointer());
            case 4 -> maker.observe(code(pointer(), pointer(), I32_EQ), I32);
            default -> lending();
        };
    }

    /** The static cell holds a pointer for the length of one call. */
    private Snippet lending() {
        int saved = scope.newLocal(I32);
        return code(
                readCell(),
                LOCAL_SET,
                saved,
                writeCell(pointer()),
                maker.calls().statement(0),
                writeCell(code(LOCAL_GET, saved)));
    }

    @Override
    Snippet bulk(int depth) {
        Snippet length = dice.oneIn(4) ? maker.expressions().masked(15, 0) : i32(dice.among(0, 1, 3, 4, 8, 12, 16));
        Snippet target = pointer();
        Region source = region(Plan.POINTED_BYTES, false);
        return dice.oneIn(2)
                ? code(
                        target,
                        source.base() == null ? address(source.object(), 0) : source.base(),
                        length,
                        MEMORY_COPY,
                        0,
                        0)
                : code(target, maker.expressions().leaf(I32), length, MEMORY_FILL, 0);
    }

    @Override
    Snippet callee(Plan.Table table, Snippet slot) {
        if (dice.oneIn(4)) {
            Plan.Function function = dice.pick(table.slots());
            return dice.oneIn(2) ? functionAddress(function) : either(functionAddress(function), entry(table, slot));
        }
        return entry(table, slot);
    }

    private Snippet functionAddress(Plan.Function function) {
        return code(I32_CONST, plan.function(RelocationType.TABLE_INDEX_SLEB, function.index));
    }

    /** A table is an array of function pointers. */
    private Snippet entry(Plan.Table table, Snippet slot) {
        return code(position(slot), I32_LOAD, WORD_ALIGNMENT, offset(plan.array(table), 0));
    }

    private static Snippet position(Snippet slot) {
        return code(slot, i32(Plan.TABLE_SIZE - 1), I32_AND, i32(WORD_ALIGNMENT), I32_SHL);
    }

    @Override
    Snippet tableUse() {
        Plan.Table table = dice.pick(plan.tables);
        Snippet slot = maker.expressions().leaf(I32);
        Snippet function = functionAddress(plan.tabledFunction());
        return dice.oneIn(2) && plan.isWritable(table)
                ? code(position(slot), function, I32_STORE, WORD_ALIGNMENT, offset(plan.array(table), 0))
                : maker.observe(code(callee(table, slot), function, I32_EQ), I32);
    }
}
