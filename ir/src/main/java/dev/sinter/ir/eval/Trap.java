package dev.sinter.ir.eval;

/** A trap of the code being evaluated. It is an outcome rather than a fault of Sinter's, so it has no stack trace. */
public final class Trap extends RuntimeException {
    /** The causes of traps, each with the message that the specification's tests give it. */
    public enum Kind {
        UNREACHABLE("unreachable"),
        DIVISION_BY_ZERO("integer divide by zero"),
        INTEGER_OVERFLOW("integer overflow"),
        INVALID_CONVERSION("invalid conversion to integer"),
        MEMORY_BOUNDS("out of bounds memory access"),
        TABLE_BOUNDS("out of bounds table access"),
        UNDEFINED_ELEMENT("undefined element"),
        UNINITIALIZED_ELEMENT("uninitialized element"),
        INDIRECT_CALL_TYPE("indirect call type mismatch"),
        NULL_REFERENCE("null reference"),
        NULL_FUNCTION("null function reference"),
        UNALIGNED_ATOMIC("unaligned atomic"),
        UNSHARED_MEMORY("expected shared memory"),
        STACK_EXHAUSTED("call stack exhausted"),
        CAST_FAILURE("cast failure"),
        ARRAY_BOUNDS("out of bounds array access");

        private final String text;

        Kind(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    private final Kind kind;

    public Trap(Kind kind) {
        super(kind.text(), null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
