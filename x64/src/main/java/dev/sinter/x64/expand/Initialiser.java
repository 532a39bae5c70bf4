package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.TableRecord;
import dev.sinter.x64.image.CatalogueRow;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Objects;

/**
 * Writes the function that sets up an instance, in the order that the specification gives. If a segment is out of bounds
 * it traps, and what earlier ones wrote stays; so do the functions that they put in an imported table.
 */
final class Initialiser {

    private final ModulePlan plan;
    private final Program program;
    private final Layout layout;
    private final Builder out = new Builder(new Body(FunctionType.NOTHING, 0));
    private final Memories memories;
    private final Tables tables;

    private Initialiser(ModulePlan plan) {
        this.plan = plan;
        program = plan.program();
        layout = plan.layout();
        memories = new Memories(plan, out);
        tables = new Tables(plan, out);
    }

    static Body synthesise(ModulePlan plan) {
        return new Initialiser(plan).write();
    }

    private Body write() {
        makeDescriptors();
        bindHostFunctions();
        prepareMemories();
        setGlobals();
        setTables();
        applyElementSegments();
        applyDataSegments();
        if (program.start().isPresent()) {
            new Calls(plan, out, tables).callStart(program.start().getAsInt());
        }
        out.giveBack();
        return out.body();
    }

    private void makeDescriptors() {
        int catalogue = out.emit(Opcode.CODE_ADDRESS, I64, Routine.CATALOGUE.symbol(), 0);
        out.repeat(out.i64(plan.catalogue().size()), index -> {
            int row = row(catalogue, index, CatalogueRow.BYTES);
            int descriptor = descriptor(index);
            int code = relative(catalogue, row, CatalogueRow.CODE);
            int entry = relative(catalogue, row, CatalogueRow.ENTRY);
            out.store(descriptor, Descriptor.CODE, code);
            out.store(descriptor, Descriptor.INSTANCE, out.instance());
            out.store(descriptor, Descriptor.TYPE, out.load(I64, row, CatalogueRow.TYPE));
            out.store(
                    descriptor,
                    Descriptor.ENTRY,
                    out.select(out.compute(Opcode.I64_EQ, entry, code), out.i64(0), entry));
        });
    }

    private int row(int first, int index, int rowBytes) {
        return out.compute(Opcode.I64_ADD, first, out.times(index, rowBytes));
    }

    private int descriptor(int index) {
        return row(out.plus(out.instance(), layout.firstDescriptor()), index, Descriptor.BYTES);
    }

    private int relative(int origin, int row, int field) {
        return out.compute(Opcode.I64_ADD, origin, out.compute(Opcode.I64_EXTEND_I32_S, out.load(I32, row, field)));
    }

    /** Points each cell that the host has left empty at the descriptor of the import's exit adaptor. */
    private void bindHostFunctions() {
        out.repeat(out.i64(plan.importCount()), index -> {
            int cell = row(out.plus(out.instance(), layout.importCell(0)), index, Layout.WORD);
            int given = out.load(I64, cell, 0);
            out.store(cell, 0, out.select(out.compute(Opcode.I64_EQZ, given), descriptor(index), given));
        });
    }

    private void prepareMemories() {
        for (int memory = 0; memory < program.memories().size(); memory++) {
            if (!layout.ownsMemory(memory)) {
                out.setField(layout.memoryBase(memory), baseInRecord(memory));
            } else if (layout.fences(memory) != Layout.NO_OFFSET) {
                setFences(memory);
            }
        }
    }

    private void setFences(int memory) {
        int fences = out.plus(out.instance(), layout.fences(memory));
        int last = out.plus(memories.length(memory), -1);
        out.repeat(
                out.i64(MemoryRecord.FENCE_COUNT),
                index -> out.store(row(fences, index, Layout.WORD), 0, out.compute(Opcode.I64_SUB, last, index)));
        out.setField(layout.memory(memory) + MemoryRecord.FENCES, fences);
    }

    private int baseInRecord(int memory) {
        return out.load(I64, memories.record(memory), MemoryRecord.BASE);
    }

    private void setGlobals() {
        for (int index = 0; index < program.globals().size(); index++) {
            Entity<GlobalType> global = program.globals().get(index);
            if (global.initializer() != null) {
                out.setField(layout.globalValue(index), evaluate(global.initializer()));
            } else if (!global.type().mutable()) {
                int type = Passing.lowered(global.type().type());
                out.setField(layout.globalValue(index), out.load(type, out.constantField(layout.globalCell(index)), 0));
            }
        }
    }

    private int evaluate(Code expression) {
        IntArrayList stack = new IntArrayList();
        for (ConstantExpression.Step step : ConstantExpression.decode(expression)) {
            Opcode opcode = step.opcode();
            int index = (int) step.immediate();
            if (opcode == Opcode.GLOBAL_GET) {
                stack.push(out.field(Passing.lowered(program.globalType(index).type()), layout.globalValue(index)));
            } else if (opcode == Opcode.REF_NULL || opcode == Opcode.REF_FUNC) {
                stack.push(opcode == Opcode.REF_NULL ? out.i64(0) : tables.reference(index));
            } else if (opcode.has(Traits.CONSTANT)) {
                int type = Objects.requireNonNull(opcode.signature()).results()[0];
                stack.push(out.emit(opcode, type, step.immediate(), step.extra()));
            } else {
                int second = stack.popInt();
                stack.push(out.compute(opcode, stack.popInt(), second));
            }
        }
        return stack.popInt();
    }

    private void setTables() {
        for (int index = 0; index < program.tables().size(); index++) {
            if (!layout.ownsTable(index)) {
                continue;
            }
            Entity<TableType> table = program.tables().get(index);
            int length = out.i64(table.type().limits().minimum());
            out.setField(layout.table(index) + TableRecord.BASE, tables.base(index));
            out.setField(layout.table(index) + TableRecord.LENGTH, length);
            out.setField(layout.table(index) + TableRecord.CAPACITY, out.i64(layout.capacity(index)));
            if (table.initializer() != null) {
                out.call(plan.symbol(Helper.FILL), tables.base(index), evaluate(table.initializer()), length);
            }
        }
    }

    private void applyElementSegments() {
        for (int index = 0; index < program.elementSegmentCount(); index++) {
            ElementSegment segment = program.elementSegments().get(index);
            if (segment.mode() instanceof SegmentMode.Active active) {
                int count = out.constant(I32, segment.length());
                int target = tables.checkedAddress(active.target(), evaluate(active.offset()), count);
                out.call(
                        plan.symbol(Helper.RESOLVE),
                        target,
                        inData(plan.segments().itemStart(index)),
                        out.widen(count));
            }
        }
    }

    private int inData(int offset) {
        return out.plus(out.constantField(Context.DATA), offset);
    }

    /** Neighbours with constant addresses in one memory share a loop, since some producers write many thousands. */
    private void applyDataSegments() {
        for (int index = 0; index < program.dataSegmentCount(); index++) {
            DataSegment segment = program.dataSegments().get(index);
            if (!(segment.mode() instanceof SegmentMode.Active active)) {
                continue;
            }
            int first = index;
            while (isPlacedIn(index, active.target()) && isPlacedIn(index + 1, active.target())) {
                index++;
            }
            if (index > first) {
                applyPlacements(active.target(), first, index + 1 - first);
            } else {
                int length = out.constant(I32, segment.bytes().length());
                copy(
                        active.target(),
                        evaluate(active.offset()),
                        inData(plan.segments().dataStart(index)),
                        length);
            }
        }
    }

    private boolean isPlacedIn(int segment, int memory) {
        return segment < program.dataSegmentCount()
                && plan.segments().constantAddress(segment) != Segments.NOT_CONSTANT
                && ((SegmentMode.Active) program.dataSegments().get(segment).mode()).target() == memory;
    }

    private void applyPlacements(int memory, int first, int count) {
        out.repeat(out.i64(count), index -> {
            int row = row(inData(plan.segments().placement(first)), index, Segments.PLACEMENT_BYTES);
            int source = out.compute(Opcode.I64_ADD, inData(0), out.widen(out.load(I32, row, Segments.START)));
            copy(memory, out.load(I64, row, Segments.ADDRESS), source, out.load(I32, row, Segments.LENGTH));
        });
    }

    private void copy(int memory, int address, int source, int length) {
        out.checkRange(address, length, memories.length(memory), Trap.Kind.MEMORY_BOUNDS);
        int target = out.compute(Opcode.I64_ADD, baseInRecord(memory), out.widen(address));
        out.call(Routine.COPY.symbol(), target, source, out.widen(length));
    }
}
