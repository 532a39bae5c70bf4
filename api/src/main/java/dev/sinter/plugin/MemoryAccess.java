package dev.sinter.plugin;

import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A load, store or atomic operation, as it was when {@link Value#access} was called. It touches {@link #size} bytes at
 * the sum of its first operand, its {@link #offset} and the address of any {@link #data}. That sum does not wrap around.
 */
public final class MemoryAccess {
    private final Opcode opcode;
    private final Memory memory;
    private final @Nullable Data data;
    private final long offset;
    private final int alignment;

    /** {@code place} is where the offset points, if it has a symbol. */
    MemoryAccess(dev.sinter.ir.ssa.Body ssa, int value, Memory memory, Value.@Nullable Place place) {
        this.opcode = ssa.opcode(value);
        this.memory = memory;
        this.data = place == null ? null : place.data();
        this.offset = place == null ? ssa.immediate(value) : place.offset();
        this.alignment = 1 << Immediates.alignment(ssa.extra(value));
    }

    static boolean isOne(Opcode opcode) {
        return opcode.immediate() == Immediate.ACCESS || opcode.immediate() == Immediate.LANE_ACCESS;
    }

    /** Whether a value is an access whose offset counts from a symbol. */
    static boolean hasSymbol(dev.sinter.ir.ssa.Body ssa, int value) {
        return isOne(ssa.opcode(value)) && Immediates.symbol(ssa.extra(value)) != Immediates.NO_SYMBOL;
    }

    /** The memory that it touches. */
    public Memory memory() {
        return memory;
    }

    /** The data from whose start the offset counts, if that is not from address 0. */
    public Optional<Data> data() {
        return Optional.ofNullable(data);
    }

    /** The constant part of the address. With {@link #data} it may be negative; without, it is unsigned. */
    public long offset() {
        return offset;
    }

    /** How many bytes it touches. */
    public int size() {
        return opcode.width();
    }

    /** The power of two of which the compiler expects the address to be a multiple. */
    public int alignment() {
        return alignment;
    }

    /** Whether it may store, with or without loading first. */
    public boolean writes() {
        return !opcode.text().contains("load") && !opcode.text().startsWith("memory.atomic");
    }
}
