package dev.sinter.x64.bounds;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.expand.Builder;
import dev.sinter.x64.expand.Memories;
import java.util.List;

/** Writes checks, each in the cheapest form that is exact. */
final class CheckWriter {
    private final Program program;
    private final Settings settings;
    private final Builder out;
    private final Body body;
    private final int firstNewBlock;

    CheckWriter(Program program, Settings settings, Builder out) {
        this.settings = settings;
        this.program = program;
        this.out = out;
        this.body = out.body();
        firstNewBlock = body.blockCount();
    }

    void write(List<Check> checks) {
        for (Check check : checks) {
            out.moveBefore(check.hoistedTo == Body.NONE ? check.access : jumpAlong(check.hoistedTo));
            body.setCurrentLocation(check.location);
            write(check);
        }
    }

    /** The jump that ends the last block on an edge. If the edge is one of several, it gets a block of its own. */
    private int jumpAlong(int edge) {
        int source = body.source(edge);
        if (body.successorCount(source) == 1 && !body.opcode(body.last(source)).isTryCall()) {
            return body.last(source);
        }
        if (body.target(edge) < firstNewBlock) {
            split(edge);
        }
        return body.last(body.target(edge));
    }

    private void split(int edge) {
        int middle = body.addBlock();
        int onward = body.addEdge(middle, body.target(edge));
        for (int i = 0; i < body.argumentCount(edge); i++) {
            body.addArgument(onward, body.argument(edge, i));
        }
        body.redirect(edge, middle);
        body.append(middle, body.create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
    }

    private void write(Check check) {
        Limits limits = program.memoryType(check.memory).limits();
        if (check.address == Body.NONE) {
            trapIfAbove(out.i64(check.extent), length(check));
        } else if (check.extent == 1) {
            out.trapIf(out.compute(Opcode.I64_GE_U, out.widen(check.address), length(check)), Trap.Kind.MEMORY_BOUNDS);
        } else if (limits.is64() ? check.extent <= CheckPlanner.leastLength(limits) : hasFence(check)) {
            int fence = out.emit(Opcode.MEMORY_BYTES_LESS, ValueType.I64, check.memory, 0, out.i64(check.extent));
            trapIfAbove(out.widen(check.address), fence);
        } else if (!limits.is64()) {
            trapIfAbove(out.plus(out.widen(check.address), check.extent), length(check));
        } else {
            out.checkRange(check.address, out.i64(check.extent), length(check), Trap.Kind.MEMORY_BOUNDS);
        }
    }

    private boolean hasFence(Check check) {
        return check.extent <= MemoryRecord.FENCE_COUNT && Memories.hasFences(program, settings, check.memory);
    }

    /** Read anew for each check, it costs no register, and nothing that grows the memory need be known. */
    private int length(Check check) {
        return out.emit(Opcode.MEMORY_BYTES, ValueType.I64, check.memory, 0);
    }

    private void trapIfAbove(int value, int limit) {
        out.trapIf(out.compute(Opcode.I64_GT_U, value, limit), Trap.Kind.MEMORY_BOUNDS);
    }
}
