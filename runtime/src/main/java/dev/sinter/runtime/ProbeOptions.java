package dev.sinter.runtime;

import dev.sinter.x64.instrument.ProbeChoice;
import java.util.List;

/** Which functions get {@link Probes}. Every call of one that does is seen, since it is never inlined. Immutable. */
public final class ProbeOptions {
    /** The imports, and all functions but the tiny ones that neither loop nor call themselves. */
    public static final ProbeOptions DEFAULT = new ProbeOptions(ProbeChoice.DEFAULT);

    final ProbeChoice choice;

    private ProbeOptions(ProbeChoice choice) {
        this.choice = choice;
    }

    /** Sets the size, in bytes of WebAssembly, from which a function gets probes. */
    public ProbeOptions withThreshold(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a size cannot be " + bytes);
        }
        return new ProbeOptions(new ProbeChoice(bytes, choice.only(), choice.except()));
    }

    /** Chooses functions by name rather than size. In a pattern, {@code *} is any text and {@code ?} any character. */
    public ProbeOptions withOnly(String... patterns) {
        return new ProbeOptions(new ProbeChoice(choice.threshold(), List.of(patterns), choice.except()));
    }

    /** Leaves out the functions and imports that match. */
    public ProbeOptions withExcept(String... patterns) {
        return new ProbeOptions(new ProbeChoice(choice.threshold(), choice.only(), List.of(patterns)));
    }
}
