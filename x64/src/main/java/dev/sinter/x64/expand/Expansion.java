package dev.sinter.x64.expand;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** The walk over one body. It leaves most instructions as they are, and changes many of the rest in place. */
final class Expansion {
    private final ModulePlan plan;
    private final Layout layout;
    private final Body body;
    private final Builder out;
    private final Memories memories;
    private final Tables tables;
    private final Calls calls;
    private final Atomics atomics;
    private final Exceptions exceptions;
    private final Substitution replacements;
    private final boolean isMemoryAtInstance;

    Expansion(ModulePlan plan, Body body) {
        this.plan = plan;
        this.body = body;
        layout = plan.layout();
        out = new Builder(body);
        memories = new Memories(plan, out);
        tables = new Tables(plan, out);
        calls = new Calls(plan, out, tables);
        atomics = new Atomics(plan.program(), out, memories);
        replacements = new Substitution(body);
        exceptions = new Exceptions(plan, out, calls, replacements);
        isMemoryAtInstance = !plan.program().memories().isEmpty() && layout.isAtInstance(0);
    }

    void run() {
        sweepValues();
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != Body.NONE; ) {
                instruction = visit(instruction);
            }
            if (plan.settings().isInterruptible()) {
                addPolls(block);
            }
        }
        exceptions.connect();
        atomics.writeLoops(replacements);
        replacements.apply();
        calls.receive(new Passing(body.signature()));
    }

    /** Gives references their type, and checks divisions while the facts of the body can still be asked for. */
    private void sweepValues() {
        IntArrayList divisions = new IntArrayList();
        for (int value = 0; value < body.valueCount(); value++) {
            if (ValueType.isReference(body.type(value))) {
                body.setType(value, ValueType.I64);
            } else if (body.opcode(value).traits() == Traits.TRAPS && Divisions.includes(body.opcode(value))) {
                int block = body.block(value);
                if (block != Body.NONE && body.flow().rank(block) != Body.NONE) {
                    divisions.add(value);
                }
            }
        }
        if (!divisions.isEmpty()) {
            Divisions.check(out, divisions, plan.settings().factsOf(body));
        }
    }

    /** Returns the next instruction to visit. */
    private int visit(int instruction) {
        int next = body.next(instruction);
        Opcode opcode = body.opcode(instruction);
        if (opcode.isLoadOrStore()) {
            if (!isMemoryAtInstance
                    || Immediates.memory(body.extra(instruction)) != 0
                    || !Memories.fitsDisplacement(body.immediate(instruction))) {
                out.moveBefore(instruction);
                memories.relocate(instruction);
            }
            return next;
        }
        if (opcode.isPure() && opcode.signature() != null && opcode.feature() != Feature.RELAXED_SIMD) {
            return next;
        }
        if (ShortRanges.isShort(body, instruction) && needsNoChecks(instruction)) {
            return ShortRanges.spellOut(out, instruction);
        }
        out.moveBefore(instruction);
        int replacement = expand(instruction, opcode);
        if (replacement != instruction) {
            body.remove(instruction);
            if (body.type(instruction) != ValueType.VOID) {
                replacements.replace(instruction, replacement);
            }
        }
        return next;
    }

    private boolean needsNoChecks(int copyOrFill) {
        return memories.isGuarded((int) body.immediate(copyOrFill))
                && (body.opcode(copyOrFill) == Opcode.MEMORY_FILL || memories.isGuarded((int) body.extra(copyOrFill)));
    }

    /** Returns the instruction if it is to stay, and otherwise what stands for its result, if it has one. */
    private int expand(int instruction, Opcode opcode) {
        int index = (int) body.immediate(instruction);
        return switch (opcode) {
            case GLOBAL_GET -> getGlobal(instruction, index);
            case GLOBAL_SET -> setGlobal(instruction, index);
            case CALL, RETURN_CALL -> calls.direct(instruction);
            case CALL_INDIRECT, RETURN_CALL_INDIRECT -> calls.indirect(instruction);
            case TRY_CALL, TRY_CALL_INDIRECT, THROW, THROW_REF -> exceptions.prepare(instruction);
            case CATCH, CATCH_ALL -> exceptions.enterHandler(instruction);
            case RESULT ->
                body.opcode(body.operand(instruction, 0)).isCatch()
                        ? exceptions.result(instruction)
                        : calls.result(instruction);
            case RETURN -> calls.giveBack(instruction);
            case REF_NULL -> change(instruction, Opcode.I64_CONST, 0, 0);
            case REF_IS_NULL -> change(instruction, Opcode.I64_EQZ, 0, 0);
            case REF_FUNC -> tables.reference(index);
            case TABLE_GET, TABLE_SET, TABLE_SIZE, TABLE_GROW, TABLE_FILL, TABLE_COPY, TABLE_INIT ->
                tables.expand(instruction);
            case ELEM_DROP -> drop(PassiveSegment.ofElements(plan, index));
            case DATA_DROP -> drop(PassiveSegment.ofData(plan, index));
            case MEMORY_BYTES -> memories.length(index);
            case MEMORY_BYTES_LESS -> memories.lengthLess(instruction);
            case MEMORY_SIZE -> memories.size(instruction);
            case MEMORY_GROW -> memories.grow(instruction);
            case MEMORY_FILL, MEMORY_COPY, MEMORY_INIT -> memories.updateRange(instruction);
            case I32_TRUNC_F32_S, I32_TRUNC_F64_S, I64_TRUNC_F32_S, I64_TRUNC_F64_S ->
                Truncation.checkSigned(out, instruction);
            case I32_TRUNC_F32_U, I32_TRUNC_F64_U, I64_TRUNC_F32_U, I64_TRUNC_F64_U ->
                Truncation.checkUnsigned(out, instruction);
            default -> {
                if (opcode.feature() == Feature.RELAXED_SIMD) {
                    yield new RelaxedVectors(out).expand(instruction);
                }
                yield opcode.immediate() == Immediate.ACCESS ? atomics.expand(instruction) : instruction;
            }
        };
    }

    private int change(int instruction, Opcode opcode, long immediate, long extra) {
        body.setOpcode(instruction, opcode);
        body.setImmediates(instruction, immediate, extra);
        return instruction;
    }

    private int getGlobal(int instruction, int global) {
        ConstantExpression.Step constant = plan.constantOf(global);
        if (constant != null) {
            return change(instruction, constant.opcode(), constant.immediate(), constant.extra());
        }
        return layout.globalValue(global) == Layout.NO_OFFSET
                ? out.load(body.type(instruction), out.constantField(layout.globalCell(global)), 0)
                : change(instruction, Opcode.INSTANCE_GET, layout.globalValue(global), 0);
    }

    private int setGlobal(int instruction, int global) {
        if (layout.globalValue(global) != Layout.NO_OFFSET) {
            return change(instruction, Opcode.INSTANCE_SET, layout.globalValue(global), 0);
        }
        out.store(out.constantField(layout.globalCell(global)), 0, body.operand(instruction, 0));
        return Body.NONE;
    }

    private int drop(PassiveSegment segment) {
        segment.drop(out);
        return Body.NONE;
    }

    /** Every cycle of blocks has a retreating edge. A cycle of tail calls may have no frame that checks the stack. */
    private void addPolls(int block) {
        ControlFlow flow = body.flow();
        int count = flow.predecessorCount(block);
        Opcode terminator = body.opcode(body.last(block));
        if ((count > 0 && flow.isRetreating(flow.incomingEdge(block, count - 1)))
                || terminator == Opcode.RETURN_CALL
                || terminator == Opcode.RETURN_CALL_ADDRESS) {
            out.moveBefore(body.first(block));
            out.emit(Opcode.POLL, ValueType.VOID, 0, 0);
        }
    }
}
