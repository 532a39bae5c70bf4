package dev.sinter.machine;

import dev.sinter.x64.instrument.Workpiece;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Registers;

/** An instruction's operand in memory: the module's, or a global, a table, a constant or a spilled value. */
public final class Access {
    private final Workpiece piece;
    private final int at;

    Access(Workpiece piece, int at) {
        this.piece = piece;
        this.at = at;
    }

    /** How many it touches. */
    public int bytes() {
        return piece.accessedBytes(at);
    }

    /** Whether it stores, with or without loading first. */
    public boolean writes() {
        return piece.stores(at);
    }

    /** Whether it is to a value that the allocator has spilled. */
    public boolean isSpill() {
        return Argument.Address.of(piece.code(), at).base() == Registers.RSP;
    }

    /** Its address in the process, for code next to the instruction. It is not checked, and may be about to trap. */
    public Operand address() {
        return new Given("an address", site -> site.place.address(piece, at), null);
    }
}
