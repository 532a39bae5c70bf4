package dev.sinter.bitcode.llvm;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is said of a function, of its result, or of one parameter. Only the reader changes it. */
public final class Attributes {
    // The codes of the attributes that matter here and have no value.
    public static final int ALWAYS_INLINE = 2;
    public static final int INLINE_HINT = 4;
    public static final int MIN_SIZE = 6;
    public static final int NAKED = 7;
    public static final int NO_ALIAS = 9;
    public static final int NO_INLINE = 14;
    public static final int OPTIMISE_FOR_SIZE = 19;
    public static final int READ_NONE = 20;
    public static final int READ_ONLY = 21;
    public static final int SIGN_EXTENDED = 24;
    public static final int STACK_PROTECT = 26;
    public static final int STACK_PROTECT_ALL = 27;
    public static final int STACK_PROTECT_STRONG = 28;
    public static final int ZERO_EXTENDED = 34;
    public static final int COLD = 36;

    public static final Attributes NONE = new Attributes();

    public long flags;

    /** In bytes, or 0 if none is given. */
    public long alignment;

    /** What a pointer points to, if the callee gets a copy of its own. */
    public @Nullable Type byValue;

    public final Map<String, String> texts = new HashMap<>();

    public boolean has(int code) {
        return (flags >>> code & 1) != 0;
    }
}
