package dev.sinter.opt.calls;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.prune.Offsets;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.validate.Subtyping;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns an indirect call into a direct one where its index is a constant, its table never changes, and the function
 * there has the call's type. Any other such call traps, and stays to do so. A call through a constant reference always becomes direct.
 */
public final class DirectCalls {
    private static final int NONE = Function.NO_FUNCTION;

    private final Program program;
    private final Subtyping subtyping;

    /** The functions in each table, by index; null if they may change or are not known. */
    private final @Nullable Long2IntMap[] tables;

    private DirectCalls(Survey survey) {
        program = survey.program();
        subtyping = program.hasTypedReferences() ? survey.heap().subtyping() : Subtyping.settled(program.types());
        tables = new Long2IntMap[program.tables().size()];
        for (int table = 0; table < tables.length; table++) {
            tables[table] = survey.exposure().isClosed(table) ? new Long2IntOpenHashMap() : null;
        }
        for (ElementSegment segment : program.elementSegments()) {
            if (segment.mode() instanceof SegmentMode.Active mode) {
                apply(segment, mode);
            }
        }
    }

    /** Reads the tables, for the calls to be changed once the passes have found which indices are constant. */
    public static void enable(Plan plan) {
        plan.directCalls = new DirectCalls(plan.survey);
    }

    private void apply(ElementSegment segment, SegmentMode.Active mode) {
        Long2IntMap entries = tables[mode.target()];
        long size = program.tableType(mode.target()).limits().minimum();
        if (entries != null && segment.items() instanceof ElementSegment.Functions(int[] functions)) {
            long offset = Offsets.ifInBounds(mode, functions.length, size);
            if (offset != Offsets.UNKNOWN) {
                for (int i = 0; i < functions.length; i++) {
                    entries.put(offset + i, functions[i]);
                }
                return;
            }
        }
        tables[mode.target()] = null;
    }

    /** The function that an indirect call always reaches, or {@link Function#NO_FUNCTION}. */
    private int target(Body body, int call) {
        int callee = body.operand(call, body.operandCount(call) - 1);
        if (body.opcode(call).asPlainCall() == Opcode.CALL_REF) {
            return body.opcode(callee) == Opcode.REF_FUNC ? (int) body.immediate(callee) : NONE;
        }
        int target = entry(body, callee, (int) body.extra(call));
        return target != NONE && subtyping.heapMatches(program.functionTypeIndex(target), (int) body.immediate(call))
                ? target
                : NONE;
    }

    private int entry(Body body, int index, int table) {
        Long2IntMap entries = tables[table];
        Opcode opcode = body.opcode(index);
        if (entries != null && (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST)) {
            long bits = body.immediate(index);
            return entries.getOrDefault(opcode == Opcode.I32_CONST ? Integer.toUnsignedLong((int) bits) : bits, NONE);
        }
        if (entries == null
                || opcode != Opcode.FUNC_ADDRESS
                || body.immediate(index) != 0
                || Immediates.base(body.extra(index)) != RelocationType.Base.ZERO
                || table != program.indirectFunctionTable().orElse(NONE)) {
            return NONE;
        }
        return program.slotContent(Immediates.symbol(body.extra(index)));
    }

    /** Returns whether it changed a call. The indices that it leaves unused are for dead-code removal. */
    boolean run(Body body) {
        Substitution substitution = null;
        for (int block : body.flow().order()) {
            for (int call = body.first(block), next; call != Body.NONE; call = next) {
                next = body.next(call);
                Opcode opcode = body.opcode(call);
                int target = opcode.isCall() && opcode.asPlainCall() != Opcode.CALL ? target(body, call) : NONE;
                if (target != NONE) {
                    substitution = substitution == null ? new Substitution(body) : substitution;
                    substitution.replace(call, callDirectly(body, call, target));
                }
            }
        }
        if (substitution != null) {
            substitution.apply();
        }
        return substitution != null;
    }

    private static int callDirectly(Body body, int call, int target) {
        Opcode opcode = body.opcode(call).isTailCall()
                ? Opcode.RETURN_CALL
                : body.opcode(call).isTryCall() ? Opcode.TRY_CALL : Opcode.CALL;
        body.setCurrentLocation(body.location(call));
        int direct = body.create(opcode, body.type(call), body.operandCount(call) - 1, target, 0);
        for (int i = 0; i < body.operandCount(direct); i++) {
            body.setOperand(direct, i, body.operand(call, i));
        }
        body.insertBefore(call, direct);
        body.remove(call);
        return direct;
    }
}
