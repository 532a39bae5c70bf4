package dev.sinter.machine;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cycle of blocks, known by its header: the one that an edge leads back to. */
public final class MachineLoop {
    private final MachineFunction function;
    private final int header;

    MachineLoop(MachineFunction function, int header) {
        this.function = function;
        this.header = header;
    }

    /** The block at which each turn starts. */
    public MachineBlock header() {
        return new MachineBlock(function, header);
    }

    /** The innermost other loop that holds it. */
    public Optional<MachineLoop> parent() {
        return function.loop(function.piece.loops().parent(header));
    }

    /** 1 for a loop that is in no other. */
    public int depth() {
        return function.piece.loops().depth(header) + 1;
    }

    /** Whether the block is in this loop, or in one within it. */
    public boolean contains(MachineBlock block) {
        Optional<MachineLoop> loop = block.loop();
        while (loop.isPresent() && !loop.get().equals(this)) {
            loop = loop.get().parent();
        }
        return loop.isPresent();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MachineLoop loop && loop.header().equals(header());
    }

    @Override
    public int hashCode() {
        return header().hashCode();
    }

    @Override
    public String toString() {
        return "loop at " + header();
    }
}
