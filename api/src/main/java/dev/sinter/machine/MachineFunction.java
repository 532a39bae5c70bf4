package dev.sinter.machine;

import dev.sinter.x64.instrument.Workpiece;
import dev.sinter.x64.machine.MachinePrinter;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function as x86-64 instructions. Its prologue and epilogues are not among them. */
public final class MachineFunction {
    final MachineProgram program;
    final Workpiece piece;
    private int @Nullable [][] predecessors;

    MachineFunction(MachineProgram program, Workpiece piece) {
        this.program = program;
        this.piece = piece;
    }

    /** As call stacks have it. Two functions may have the same. */
    public String name() {
        return piece.name();
    }

    /** The first is the entry, to which no edge leads. The order in memory is chosen later. */
    public List<MachineBlock> blocks() {
        return IntStream.range(0, piece.code().blockCount())
                .mapToObj(block -> new MachineBlock(this, block))
                .toList();
    }

    /** Those of all the blocks. */
    public List<MachineInstruction> instructions() {
        return instructions(0, piece.code().count());
    }

    List<MachineInstruction> instructions(int start, int end) {
        return IntStream.range(start, end)
                .mapToObj(at -> new MachineInstruction(this, at))
                .toList();
    }

    /** In the order of their headers. */
    public List<MachineLoop> loops() {
        return IntStream.range(0, piece.code().blockCount())
                .filter(piece.loops()::isHeader)
                .mapToObj(header -> new MachineLoop(this, header))
                .toList();
    }

    int[] predecessors(int block) {
        if (predecessors == null) {
            predecessors = piece.code().predecessors();
        }
        return predecessors[block];
    }

    Optional<MachineLoop> loop(int header) {
        return header < 0 ? Optional.empty() : Optional.of(new MachineLoop(this, header));
    }

    /** The code, for people. The form may change. */
    @Override
    public String toString() {
        return name() + ":\n" + MachinePrinter.print(piece.code());
    }
}
