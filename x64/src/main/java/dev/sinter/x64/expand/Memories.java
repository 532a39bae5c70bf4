package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.Service;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Expands the operations on linear memories, but for what {@link Atomics} adds. */
public final class Memories {
    private static final int PAGE_SHIFT = Integer.numberOfTrailingZeros(MemoryType.PAGE_SIZE);

    private final ModulePlan plan;
    private final Layout layout;
    private final Builder out;
    private final Body body;

    /** By memory, the one value that all accesses share for its base. */
    private int @Nullable [] bases;

    Memories(ModulePlan plan, Builder out) {
        this.plan = plan;
        this.layout = plan.layout();
        this.out = out;
        this.body = out.body();
    }

    /** Whether an access outside the memory faults, and so needs no check. */
    public static boolean isGuarded(Program program, Settings settings, int memory) {
        return settings.bounds() == Bounds.GUARD
                && !program.memoryType(memory).limits().is64();
    }

    static boolean isOwned(Program program, int memory) {
        Entity<MemoryType> entity = program.memories().get(memory);
        return entity.importName() == null && !entity.type().limits().shared();
    }

    /** Whether {@code memory.bytes_less} of up to {@link MemoryRecord#FENCE_COUNT} is a field of the instance. */
    public static boolean hasFences(Program program, Settings settings, int memory) {
        return !isGuarded(program, settings, memory)
                && isOwned(program, memory)
                && program.memoryType(memory).limits().minimum() != 0;
    }

    boolean isGuarded(int memory) {
        return isGuarded(plan.program(), plan.settings(), memory);
    }

    /** Makes an access count from the instance or from 0, with an offset that a displacement can hold. */
    void relocate(int access) {
        long extra = body.extra(access);
        int memory = Immediates.memory(extra);
        long offset = body.immediate(access);
        int address = body.operand(access, 0);
        if (!fitsDisplacement(offset)) {
            address = out.plus(out.widen(address), offset);
            offset = 0;
        }
        if (!layout.isAtInstance(memory)) {
            address = absolute(memory, address);
            extra = Immediates.access(Expander.ABSOLUTE, Immediates.alignment(extra), Immediates.lane(extra));
        }
        body.setOperand(access, 0, address);
        body.setImmediates(access, offset, extra);
    }

    static boolean fitsDisplacement(long unsignedOffset) {
        return unsignedOffset >>> (Integer.SIZE - 1) == 0;
    }

    private int absolute(int memory, int address) {
        return out.compute(Opcode.I64_ADD, base(memory), out.widen(address));
    }

    private int base(int memory) {
        if (layout.isAtInstance(memory)) {
            return out.instance();
        }
        if (bases == null) {
            bases = new int[plan.program().memories().size()];
            Arrays.fill(bases, Body.NONE);
        }
        if (bases[memory] == Body.NONE) {
            bases[memory] = body.create(Opcode.INSTANCE_CONSTANT, I64, 0, layout.memoryBase(memory), 0);
            body.insertBefore(body.first(Body.ENTRY), bases[memory]);
        }
        return bases[memory];
    }

    int record(int memory) {
        int offset = layout.memory(memory);
        return layout.ownsMemory(memory) ? out.plus(out.instance(), offset) : out.constantField(offset);
    }

    /** In bytes. */
    int length(int memory) {
        return layout.ownsMemory(memory)
                ? out.field(I64, layout.memory(memory) + MemoryRecord.LENGTH)
                : out.load(I64, record(memory), MemoryRecord.LENGTH);
    }

    /** What stands for {@code memory.bytes_less}, whose operand is a positive constant. */
    int lengthLess(int instruction) {
        int memory = (int) body.immediate(instruction);
        long bytes = body.immediate(body.operand(instruction, 0));
        return layout.fences(memory) != Layout.NO_OFFSET && bytes <= MemoryRecord.FENCE_COUNT
                ? out.field(I64, layout.fences(memory) + Layout.WORD * ((int) bytes - 1))
                : out.plus(length(memory), -bytes);
    }

    int size(int instruction) {
        int pages = out.compute(Opcode.I64_SHR_U, length((int) body.immediate(instruction)), out.i64(PAGE_SHIFT));
        return out.narrow(pages, body.type(instruction));
    }

    int grow(int instruction) {
        int record = record((int) body.immediate(instruction));
        return new Slots(out).ask(Service.GROW, body.type(instruction), record, body.operand(instruction, 0));
    }

    /** Returns the call that stands for {@code memory.fill}, {@code memory.copy} or {@code memory.init}. */
    int updateRange(int instruction) {
        int first = (int) body.immediate(instruction);
        int second = (int) body.extra(instruction);
        int source = body.operand(instruction, 1);
        int count = body.operand(instruction, 2);
        Opcode opcode = body.opcode(instruction);
        int target = checkedAddress(opcode == Opcode.MEMORY_INIT ? second : first, body.operand(instruction, 0), count);
        if (opcode == Opcode.MEMORY_COPY) {
            source = checkedAddress(second, source, count);
        } else if (opcode == Opcode.MEMORY_INIT) {
            int start = PassiveSegment.ofData(plan, first).checkedStart(out, source, count, Trap.Kind.MEMORY_BOUNDS);
            source = out.compute(Opcode.I64_ADD, start, out.widen(source));
        }
        Routine routine = opcode == Opcode.MEMORY_FILL ? Routine.FILL : Routine.COPY;
        return out.call(routine.symbol(), target, source, out.widen(count));
    }

    private int checkedAddress(int memory, int start, int count) {
        out.checkRange(start, count, length(memory), Trap.Kind.MEMORY_BOUNDS);
        return absolute(memory, start);
    }
}
