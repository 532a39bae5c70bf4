package dev.sinter.machine;

import dev.sinter.x64.instrument.Place;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A way from the end of one block to the start of another. */
public final class MachineEdge {
    private final MachineFunction function;
    private final int source;
    private final int successor;

    MachineEdge(MachineFunction function, int source, int successor) {
        this.function = function;
        this.source = source;
        this.successor = successor;
    }

    /** The block that it leaves. */
    public MachineBlock source() {
        return new MachineBlock(function, source);
    }

    /** The block that it enters. */
    public MachineBlock target() {
        return new MachineBlock(function, function.piece.code().successors(source)[successor]);
    }

    /** Whether it is taken when the call that ends its source throws an exception. */
    public boolean isExceptional() {
        return function.piece.code().isExceptional(source, successor);
    }

    /** For code that runs only when the edge is taken. */
    public Site along() {
        return new Site(function.program, Place.onEdge(function.piece, source, successor));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MachineEdge edge && edge.source().equals(source()) && edge.successor == successor;
    }

    @Override
    public int hashCode() {
        return Objects.hash(source(), successor);
    }

    @Override
    public String toString() {
        return source() + " -> " + target();
    }
}
