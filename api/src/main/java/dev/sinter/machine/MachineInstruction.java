package dev.sinter.machine;

import dev.sinter.x64.instrument.Mnemonics;
import dev.sinter.x64.instrument.Place;
import dev.sinter.x64.instrument.Workpiece;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.Trait;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One x86-64 instruction, or a few that belong together. Which ones a program gets changes between releases. */
public final class MachineInstruction {

    private final MachineFunction function;
    private final Workpiece piece;
    private final int at;

    MachineInstruction(MachineFunction function, int at) {
        this.function = function;
        this.piece = function.piece;
        this.at = at;
    }

    /**
     * Its name in Intel's manual, in lower case and with its condition; or else {@code trap} and any condition, {@code
     * switch}, {@code tail_call} or {@code poll}.
     */
    public String mnemonic() {
        return Mnemonics.of(piece.code(), at);
    }

    /** Whether it is the last of its block, so that nothing can go {@link #after} it. */
    public boolean endsBlock() {
        return piece.code().instruction(at).has(Trait.TERMINATES);
    }

    /** The registers that it reads, named or not. */
    public Set<Register> reads() {
        return Register.among(LiveRegisters.reads(piece.code(), at));
    }

    /** The registers that it may overwrite, named or not. */
    public Set<Register> writes() {
        return Register.among(LiveRegisters.writes(piece.code(), at));
    }

    /** The register that its result goes to. */
    public Optional<Register> result() {
        return Register.among(LiveRegisters.bit(piece.result(at))).stream().findFirst();
    }

    /** The registers whose values it, or later code, may read. */
    public Set<Register> liveBefore() {
        return Register.among(piece.live().before(at));
    }

    /** After the last of a block, what is live on any of its edges. */
    public Set<Register> liveAfter() {
        return Register.among(piece.liveAfter(at));
    }

    /** What it does to memory, if it has an operand there. */
    public Optional<Access> access() {
        return piece.accessedBytes(at) == 0 ? Optional.empty() : Optional.of(new Access(piece, at));
    }

    /** Its own position, and then that of each inlined call around it. There is one at least. */
    public List<Position> positions() {
        List<Position> positions = piece.frames(at).stream()
                .map(frame -> new Position(frame.function(), frame.position()))
                .toList();
        return positions.isEmpty() ? List.of(new Position(function.name(), -1)) : positions;
    }

    /** The site just before it. */
    public Site before() {
        return new Site(function.program, Place.before(piece, at));
    }

    /**
     * The site just after it.
     *
     * @throws IllegalArgumentException if it {@linkplain #endsBlock ends its block}
     */
    public Site after() {
        return new Site(function.program, Place.after(piece, at));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MachineInstruction that && that.function.equals(function) && that.at == at;
    }

    @Override
    public int hashCode() {
        return Objects.hash(function, at);
    }

    /** For people. The form may change. */
    @Override
    public String toString() {
        return MachinePrinter.instruction(piece.code(), at);
    }
}
