package dev.sinter.machine;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Instructions that run from the first to the last, unless one traps or throws. Two objects for one block are equal. */
public final class MachineBlock {
    private final MachineFunction function;
    private final int index;

    MachineBlock(MachineFunction function, int index) {
        this.function = function;
        this.index = index;
    }

    /** Its place among its function's blocks. */
    public int index() {
        return index;
    }

    /** The last one jumps, returns or traps, or is a call whose exceptions have a handler here. */
    public List<MachineInstruction> instructions() {
        return function.instructions(
                function.piece.code().start(index), function.piece.code().end(index));
    }

    /** A branch has the edge for its condition first, and a call that for its return. */
    public List<MachineEdge> outgoing() {
        return IntStream.range(0, function.piece.code().successors(index).length)
                .mapToObj(successor -> new MachineEdge(function, index, successor))
                .toList();
    }

    /** The source of each edge that leads here. */
    public List<MachineBlock> predecessors() {
        return IntStream.of(function.predecessors(index))
                .mapToObj(source -> new MachineBlock(function, source))
                .toList();
    }

    /** The innermost loop that holds it. */
    public Optional<MachineLoop> loop() {
        return function.loop(function.piece.loops().loopOf(index));
    }

    /** Before its first instruction. */
    public Site atStart() {
        return new MachineInstruction(function, function.piece.code().start(index)).before();
    }

    /** Before its last instruction. */
    public Site atEnd() {
        return new MachineInstruction(function, function.piece.code().end(index) - 1).before();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MachineBlock block && block.function.equals(function) && block.index == index;
    }

    @Override
    public int hashCode() {
        return Objects.hash(function, index);
    }

    @Override
    public String toString() {
        return "b" + index;
    }
}
