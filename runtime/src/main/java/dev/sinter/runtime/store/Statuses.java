package dev.sinter.runtime.store;

import dev.sinter.runtime.TrapException;
import dev.sinter.x64.abi.Status;

/** The statuses of traps that only this host has, and the public name of each trap. */
final class Statuses {
    static final int OUT_OF_TIME = Status.HOST + 1;
    static final int INTERRUPTED = Status.HOST + 2;

    private Statuses() {}

    /** An {@link Alarm} stops code by making its stack seem full. */
    static TrapException.Kind kind(int status, boolean isOutOfTime) {
        if (status == OUT_OF_TIME) {
            return TrapException.Kind.OUT_OF_TIME;
        }
        if (status == INTERRUPTED) {
            return TrapException.Kind.INTERRUPTED;
        }
        return switch (Status.kind(status)) {
            case UNREACHABLE -> TrapException.Kind.UNREACHABLE;
            case DIVISION_BY_ZERO -> TrapException.Kind.DIVISION_BY_ZERO;
            case INTEGER_OVERFLOW -> TrapException.Kind.INTEGER_OVERFLOW;
            case INVALID_CONVERSION -> TrapException.Kind.INVALID_CONVERSION;
            case MEMORY_BOUNDS -> TrapException.Kind.MEMORY_BOUNDS;
            case TABLE_BOUNDS -> TrapException.Kind.TABLE_BOUNDS;
            case UNDEFINED_ELEMENT -> TrapException.Kind.UNDEFINED_ELEMENT;
            case UNINITIALIZED_ELEMENT -> TrapException.Kind.UNINITIALIZED_ELEMENT;
            case INDIRECT_CALL_TYPE -> TrapException.Kind.INDIRECT_CALL_TYPE;
            case NULL_REFERENCE, NULL_FUNCTION -> TrapException.Kind.NULL_REFERENCE;
            case UNALIGNED_ATOMIC -> TrapException.Kind.UNALIGNED_ATOMIC;
            case UNSHARED_MEMORY -> TrapException.Kind.UNSHARED_MEMORY;
            case CAST_FAILURE, ARRAY_BOUNDS -> throw new IllegalStateException("machine code has no objects");
            case STACK_EXHAUSTED -> isOutOfTime ? TrapException.Kind.OUT_OF_TIME : TrapException.Kind.STACK_EXHAUSTED;
        };
    }
}
