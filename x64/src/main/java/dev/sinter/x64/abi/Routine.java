package dev.sinter.x64.abi;

/** The code that every image has, beside its functions. Any image's routines serve any instance. */
public enum Routine {
    /**
     * The C function {@code int enter(void *instance, void *entry, void *code)}, which returns a {@link Status}. It
     * moves to the store's stack and calls {@code entry(code)}. The three are a {@link Descriptor}'s fields, or else
     * {@code entry} is the initialiser. A host function may enter again.
     */
    ENTER,
    /** Where a signal handler resumes a faulting access, with the address of the instruction in rax. */
    FAULT,
    /** Called as {@code (request: i32)}. Calls {@link StoreRecord#HOST}, and unwinds unless that returns 0. */
    CALL_HOST,
    /** Called as {@code (target: i64, source: i64, count: i64)}, with checked addresses, which may overlap. */
    COPY,
    /** Called as {@code (target: i64, byte: i32, count: i64)}, with a checked address. */
    FILL,
    /**
     * Called with an {@linkplain EventKind#word event's word} on the stack, which it removes. It keeps all registers but
     * the flags. Only an instrumented image has it, and it serves that image alone.
     */
    PROBE,
    /**
     * Not code but rows of 16 bytes, from which the initialiser makes descriptors: the offsets of code and entry from
     * the first row, in 4 signed bytes each, and the type.
     */
    CATALOGUE;

    /** Functions have the symbols from 0 up. */
    public int symbol() {
        return -1 - ordinal();
    }
}
