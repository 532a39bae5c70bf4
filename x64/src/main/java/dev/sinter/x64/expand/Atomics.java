package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.x64.abi.Service;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Expands atomic accesses. Their bounds are checked here, since a wrong alignment is to be found first. */
final class Atomics {
    /** The rows of each operation that reads, modifies and writes: one for each type and width, in the same order. */
    private static final int ROWS = Opcode.I32_ATOMIC_RMW_SUB.ordinal() - Opcode.I32_ATOMIC_RMW_ADD.ordinal();

    private static final Opcode[] NARROW_LOGIC = {Opcode.I32_AND, Opcode.I32_OR, Opcode.I32_XOR};
    private static final Opcode[] WIDE_LOGIC = {Opcode.I64_AND, Opcode.I64_OR, Opcode.I64_XOR};

    private final Program program;
    private final Builder out;
    private final Body body;
    private final Memories memories;

    /** The ands, ors and xors, for which the processor has no instruction that gives the earlier value. */
    private final IntArrayList needingLoops = new IntArrayList();

    Atomics(Program program, Builder out, Memories memories) {
        this.program = program;
        this.out = out;
        this.body = out.body();
        this.memories = memories;
    }

    /** Returns what stands for the access, which is mostly the same. */
    int expand(int access) {
        Opcode opcode = body.opcode(access);
        int memory = Immediates.memory(body.extra(access));
        checkAlignment(access);
        if (opcode == Opcode.MEMORY_ATOMIC_NOTIFY
                || opcode == Opcode.MEMORY_ATOMIC_WAIT32
                || opcode == Opcode.MEMORY_ATOMIC_WAIT64) {
            checkBounds(access, memory);
            return synchronise(access, memory);
        }
        if (!memories.isGuarded(memory)) {
            checkBounds(access, memory);
        }
        memories.relocate(access);
        if (logicRow(opcode) >= 0 && logicRow(opcode) < NARROW_LOGIC.length * ROWS) {
            needingLoops.add(access);
        }
        return access;
    }

    private static int logicRow(Opcode opcode) {
        return opcode.ordinal() - Opcode.I32_ATOMIC_RMW_AND.ordinal();
    }

    private void checkAlignment(int access) {
        int mask = body.opcode(access).width() - 1;
        int address = body.operand(access, 0);
        long offset = body.immediate(access) & mask;
        if (mask == 0 || (Constants.isInteger(body, address) && (body.immediate(address) + offset & mask) == 0)) {
            return;
        }
        int low = body.type(address) == I32 ? address : out.narrow(address, I32);
        if (offset != 0) {
            low = out.compute(Opcode.I32_ADD, low, out.constant(I32, offset));
        }
        out.trapIf(out.compute(Opcode.I32_AND, low, out.constant(I32, mask)), Trap.Kind.UNALIGNED_ATOMIC);
    }

    private void checkBounds(int access, int memory) {
        long extent = extent(body, access);
        int count = out.constant(Memories.fitsDisplacement(extent) ? I32 : I64, extent);
        out.checkRange(body.operand(access, 0), count, memories.length(memory), Trap.Kind.MEMORY_BOUNDS);
    }

    private static long extent(Body body, int access) {
        long offset = body.immediate(access);
        return offset < 0 ? offset : offset + body.opcode(access).width();
    }

    private int synchronise(int access, int memory) {
        Opcode opcode = body.opcode(access);
        if (!program.memoryType(memory).limits().shared()) {
            if (opcode != Opcode.MEMORY_ATOMIC_NOTIFY) {
                out.trapIf(out.constant(I32, 1), Trap.Kind.UNSHARED_MEMORY);
            }
            return out.constant(I32, 0);
        }
        int record = memories.record(memory);
        int address = out.plus(out.widen(body.operand(access, 0)), body.immediate(access));
        if (opcode == Opcode.MEMORY_ATOMIC_NOTIFY) {
            return new Slots(out).ask(Service.NOTIFY, I32, record, address, body.operand(access, 1));
        }
        Service service = opcode == Opcode.MEMORY_ATOMIC_WAIT32 ? Service.WAIT32 : Service.WAIT64;
        return new Slots(out).ask(service, I32, record, address, body.operand(access, 1), body.operand(access, 2));
    }

    /** Splits blocks, so it comes last. It goes backwards, so that no instruction moves twice. */
    void writeLoops(Substitution replacements) {
        for (int i = needingLoops.size() - 1; i >= 0; i--) {
            replacements.replace(needingLoops.getInt(i), writeLoop(needingLoops.getInt(i)));
        }
    }

    /** Returns the value that the successful exchange saw. */
    private int writeLoop(int access) {
        int row = logicRow(body.opcode(access));
        int type = body.type(access);
        int address = body.operand(access, 0);
        int operand = body.operand(access, 1);
        long offset = body.immediate(access);
        long extra = body.extra(access);
        int before = body.block(access);
        int loop = body.addBlock();
        int after = splitAt(access);

        body.setCurrentLocation(body.location(access));
        out.moveToEnd(before);
        out.jump(loop, out.emit(variant(Opcode.I32_ATOMIC_LOAD, row), type, offset, extra, address));
        out.moveToEnd(loop);
        int expected = body.addParameter(loop, type);
        int wanted = out.compute(NARROW_LOGIC[row / ROWS], WIDE_LOGIC[row / ROWS], expected, operand);
        int seen =
                out.emit(variant(Opcode.I32_ATOMIC_RMW_CMPXCHG, row), type, offset, extra, address, expected, wanted);
        out.branch(out.compute(Opcode.I32_NE, Opcode.I64_NE, seen, expected), loop, after, seen);
        body.remove(access);
        return seen;
    }

    private static Opcode variant(Opcode first, int row) {
        return Opcode.ofOrdinal(first.ordinal() + row % ROWS);
    }

    /** Moves an instruction, those after it and their block's edges to a new block. */
    private int splitAt(int instruction) {
        int block = body.block(instruction);
        int rest = body.addBlock();
        for (int moved = instruction; moved != Body.NONE; ) {
            int next = body.next(moved);
            body.remove(moved);
            body.append(rest, moved);
            moved = next;
        }
        int[] edges = new int[body.successorCount(block)];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = body.edge(block, i);
        }
        body.detachEdges(block);
        for (int edge : edges) {
            body.attachEdge(rest, edge);
        }
        return rest;
    }
}
