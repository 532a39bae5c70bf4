package dev.sinter.x64.bounds;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.expand.Builder;
import dev.sinter.x64.expand.Memories;
import dev.sinter.x64.expand.ShortRanges;

/** Puts a {@code trap_if} before the accesses that no guard page protects, on one thread. */
public final class BoundsChecks {
    private final Program program;
    private final Settings settings;

    public BoundsChecks(Program program, Settings settings) {
        this.program = program;
        this.settings = settings;
    }

    public void insert(Body body) {
        boolean isNeeded = false;
        for (int memory = 0; memory < program.memories().size(); memory++) {
            isNeeded |= !Memories.isGuarded(program, settings, memory);
        }
        if (!isNeeded) {
            return;
        }
        Builder out = new Builder(body);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                if (ShortRanges.isShort(body, value)) {
                    value = ShortRanges.spellOut(out, value);
                }
                Opcode opcode = body.opcode(value);
                int memory = Immediates.memory(body.extra(value));
                if (opcode.width() > 0
                        && opcode.has(Traits.FAULTS)
                        && opcode.feature() != Feature.ATOMICS
                        && !Memories.isGuarded(program, settings, memory)) {
                    out.moveBefore(value);
                    long offset = body.immediate(value);
                    int count = out.i64(offset < 0 ? offset : offset + opcode.width());
                    out.checkRange(
                            body.operand(value, 0),
                            count,
                            out.emit(Opcode.MEMORY_BYTES, ValueType.I64, memory, 0),
                            Trap.Kind.MEMORY_BOUNDS);
                }
            }
        }
    }
}
