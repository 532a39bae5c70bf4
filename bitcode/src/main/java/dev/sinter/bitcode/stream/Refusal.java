package dev.sinter.bitcode.stream;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import org.jspecify.annotations.Nullable;

/** Why some bitcode cannot be used. Whoever knows the file and the function makes a message of it. */
public final class Refusal extends RuntimeException {
    private static final int UNKNOWN_OFFSET = -1;

    private final String reason;
    private final @Nullable String remedy;
    private final int offset;

    private Refusal(String reason, @Nullable String remedy, int offset) {
        super(reason);
        this.reason = reason;
        this.remedy = remedy;
        this.offset = offset;
    }

    /** For what no compiler should have written. */
    public static Refusal malformed(String cause) {
        return malformed(cause, UNKNOWN_OFFSET);
    }

    static Refusal malformed(String cause, int offset) {
        return new Refusal(cause, null, offset);
    }

    /** For sound bitcode that Sinter has no translation of. */
    public static Refusal unsupported(String construct) {
        return unsupported(construct, "compile this file without link-time optimisation; its object file will link");
    }

    public static Refusal unsupported(String construct, String remedy) {
        return new Refusal(construct + " is not supported in bitcode", remedy, UNKNOWN_OFFSET);
    }

    /** The message, for a {@code place} such as "in function f: " that starts at {@code start} in the file. */
    public InputException in(Source source, String place, int start) {
        return remedy == null
                ? source.error(offset == UNKNOWN_OFFSET ? start : offset, place + "malformed bitcode: " + reason)
                : new InputException(source.name() + ": " + place + reason, remedy);
    }
}
