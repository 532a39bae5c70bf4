package dev.sinter.ir.program;

/**
 * What a compiler says about a function beyond its code. Bitcode has these, and an object file has none.
 *
 * @param traits any of the bits below
 * @param distinctParameters a bit for each of the first 64 parameters that is {@code noalias}: during a call, bytes
 *     that are written and that are reached through it are reached in no other way
 */
public record Promises(int traits, long distinctParameters) {
    public static final Promises NONE = new Promises(0, 0);

    public static final int ALWAYS_INLINE = 1;
    public static final int INLINE_HINT = 1 << 1;
    public static final int NO_INLINE = 1 << 2;
    /** It is seldom called. */
    public static final int COLD = 1 << 3;
    /** Its size matters more than its speed. */
    public static final int SMALL = 1 << 4;
    /** It changes no memory that its caller can see, though it may use frames of its own. */
    public static final int WRITES_NO_MEMORY = 1 << 5;

    /** It is the C library's {@code memcpy} or {@code memmove}, with that signature. */
    public static final int COPIES = 1 << 6;
    /** It is the C library's {@code memset}, with that signature. */
    public static final int FILLS = 1 << 7;

    /** Each of its calls is to be seen by a probe, so none may be inlined or dropped. No compiler says this; a user does. */
    public static final int WATCHED = 1 << 8;

    /** What holds for a function that serves for two. */
    public Promises sharedWith(Promises other) {
        int shared = (traits & other.traits) | ((traits | other.traits) & NO_INLINE);
        return new Promises(shared, distinctParameters & other.distinctParameters);
    }

    /** The promises of the same function with one parameter removed. */
    public Promises withoutParameter(int index) {
        long below = index < Long.SIZE ? (1L << index) - 1 : -1;
        long moved = (distinctParameters >>> 1) & ~below;
        return new Promises(traits & ~(COPIES | FILLS), (distinctParameters & below) | moved);
    }

    /** What still holds when the function gets other code. */
    public Promises hintsAlone() {
        return new Promises(traits & (ALWAYS_INLINE | INLINE_HINT | NO_INLINE | COLD | SMALL | WATCHED), 0);
    }

    public Promises with(int more) {
        return new Promises(traits | more, distinctParameters);
    }

    public Promises without(int fewer) {
        return new Promises(traits & ~fewer, distinctParameters);
    }

    public boolean has(int anyOfTraits) {
        return (traits & anyOfTraits) != 0;
    }
}
