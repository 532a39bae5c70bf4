package dev.sinter.runtime.store;

import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.TrapException;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.List;

/** The Java form of a store's traps and exceptions. */
public interface Failures {
    /** A trap in the first of these frames. */
    TrapException trap(TrapException.Kind kind, List<SourceFrame> frames);

    /** The exception of this tag whose payload is in the slots. */
    ThrownException read(long tag);

    /** Puts the payload in the slots, and returns the tag. */
    long write(ThrownException exception);

    /** Whether its tag belongs to this store. */
    boolean isOwn(ThrownException exception);

    /** Notes that nothing has caught it on its way through these frames. */
    void escape(ThrownException exception, List<SourceFrame> frames);
}
