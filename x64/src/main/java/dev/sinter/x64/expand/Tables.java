package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.TableRecord;

/** Expands the operations on tables. */
final class Tables {
    private final ModulePlan plan;
    private final Layout layout;
    private final Builder out;
    private final Body body;

    Tables(ModulePlan plan, Builder out) {
        this.plan = plan;
        this.layout = plan.layout();
        this.out = out;
        this.body = out.body();
    }

    /** Writes what stands for an instruction, and returns the result if there is one. */
    int expand(int instruction) {
        int table = (int) body.immediate(instruction);
        int type = body.type(instruction);
        if (body.opcode(instruction) == Opcode.TABLE_SIZE) {
            return out.narrow(length(table), type);
        }
        int first = body.operand(instruction, 0);
        switch (body.opcode(instruction)) {
            case TABLE_GET -> {
                return get(table, first, Trap.Kind.TABLE_BOUNDS);
            }
            case TABLE_GROW -> {
                int count = out.widen(body.operand(instruction, 1));
                return out.narrow(
                        out.emit(Opcode.CALL, I64, plan.symbol(Helper.GROW), 0, record(table), first, count), type);
            }
            case TABLE_SET -> {
                checkIndex(table, first, Trap.Kind.TABLE_BOUNDS);
                out.store(Helper.element(out, base(table), first), 0, body.operand(instruction, 1));
            }
            default -> updateRange(instruction, first, body.operand(instruction, 1), body.operand(instruction, 2));
        }
        return Body.NONE;
    }

    private void updateRange(int instruction, int start, int source, int count) {
        int first = (int) body.immediate(instruction);
        int second = (int) body.extra(instruction);
        Opcode opcode = body.opcode(instruction);
        int target = checkedAddress(opcode == Opcode.TABLE_INIT ? second : first, start, count);
        if (opcode == Opcode.TABLE_FILL) {
            out.call(plan.symbol(Helper.FILL), target, source, out.widen(count));
        } else if (opcode == Opcode.TABLE_COPY) {
            int from = checkedAddress(second, source, count);
            out.call(Routine.COPY.symbol(), target, from, out.times(out.widen(count), Layout.WORD));
        } else {
            PassiveSegment segment = PassiveSegment.ofElements(plan, first);
            int items = segment.checkedStart(out, source, count, Trap.Kind.TABLE_BOUNDS);
            out.call(plan.symbol(Helper.RESOLVE), target, Helper.item(out, items, source), out.widen(count));
        }
    }

    /** The value of {@code ref.func}. */
    int reference(int function) {
        return function < plan.importCount()
                ? out.field(I64, layout.importCell(function))
                : out.plus(out.instance(), layout.descriptor(function));
    }

    int get(int table, int index, Trap.Kind ifOutside) {
        checkIndex(table, index, ifOutside);
        if (!layout.ownsTable(table)) {
            return out.load(I64, Helper.element(out, base(table), index), 0);
        }
        int scaled = out.times(out.widen(index), Layout.WORD);
        return out.access(Opcode.I64_LOAD, I64, Expander.AT_INSTANCE, layout.elements(table), scaled);
    }

    private void checkIndex(int table, int index, Trap.Kind kind) {
        if (layout.hasConstantLength(table)) {
            int length = out.constant(body.type(index), layout.capacity(table));
            out.trapIf(out.compute(Opcode.I32_GE_U, Opcode.I64_GE_U, index, length), kind);
        } else {
            out.trapIf(out.compute(Opcode.I64_GE_U, out.widen(index), length(table)), kind);
        }
    }

    /** The address of an element, after a check that so many lie in the table from there on. */
    int checkedAddress(int table, int start, int count) {
        out.checkRange(start, count, length(table), Trap.Kind.TABLE_BOUNDS);
        return Helper.element(out, base(table), start);
    }

    private int record(int table) {
        int offset = layout.table(table);
        return layout.ownsTable(table) ? out.plus(out.instance(), offset) : out.constantField(offset);
    }

    int base(int table) {
        return layout.ownsTable(table)
                ? out.plus(out.instance(), layout.elements(table))
                : out.load(I64, record(table), TableRecord.BASE);
    }

    private int length(int table) {
        if (layout.hasConstantLength(table)) {
            return out.i64(layout.capacity(table));
        }
        return layout.ownsTable(table)
                ? out.field(I64, layout.table(table) + TableRecord.LENGTH)
                : out.load(I64, record(table), TableRecord.LENGTH);
    }
}
