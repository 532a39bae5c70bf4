package dev.sinter.prover.processor;

import dev.sinter.prover.smt.Bits;
import org.jspecify.annotations.Nullable;

/**
 * What an instruction leaves behind.
 *
 * @param value as wide as the operand size
 * @param exchanged what goes to memory, if the instruction has a result besides
 */
public record Outcome(Bits value, Flags flags, @Nullable Bits exchanged) {
    Outcome(Bits value, Flags flags) {
        this(value, flags, null);
    }

    /** Nothing is known of the flags. */
    static Outcome of(Bits value) {
        return new Outcome(value, Flags.unknown(value.formula()));
    }

    /** This goes to memory, and the register gets what was there. */
    Outcome exchangedFor(Bits old) {
        return new Outcome(old, flags, value);
    }

    /** The register that gets the value. A write of 32 bits clears the rest; nothing is claimed of a narrower one's. */
    public Bits inRegister() {
        return value.width() >= Integer.SIZE
                ? value.resize(Long.SIZE, false)
                : value.over(value.formula().variable(Long.SIZE));
    }

    /** What the instruction writes, if it writes to memory. */
    public Bits stored() {
        return exchanged == null ? value : exchanged;
    }
}
