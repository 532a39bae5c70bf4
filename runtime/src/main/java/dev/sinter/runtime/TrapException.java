package dev.sinter.runtime;

import dev.sinter.ir.eval.Trap;
import dev.sinter.runtime.code.CallStack;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.List;

/**
 * WebAssembly code trapped. Its instance stays usable, with memories, tables and globals as the trap left them. The
 * stack trace starts with the {@linkplain #wasmStack WebAssembly frames}, which have files and lines if the module has DWARF.
 */
public final class TrapException extends WasmException {
    /** The causes of traps. */
    public enum Kind {
        /** The instruction {@code unreachable} ran, as it does for an abort or a panic. */
        UNREACHABLE(Trap.Kind.UNREACHABLE.text()),
        /** An integer was divided by zero. */
        DIVISION_BY_ZERO(Trap.Kind.DIVISION_BY_ZERO.text()),
        /** A quotient or a truncated float does not fit its integer type. */
        INTEGER_OVERFLOW(Trap.Kind.INTEGER_OVERFLOW.text()),
        /** A NaN was truncated to an integer. */
        INVALID_CONVERSION(Trap.Kind.INVALID_CONVERSION.text()),
        /** An access lies outside its memory or data segment. */
        MEMORY_BOUNDS(Trap.Kind.MEMORY_BOUNDS.text()),
        /** An access lies outside its table or element segment. */
        TABLE_BOUNDS(Trap.Kind.TABLE_BOUNDS.text()),
        /** An indirect call's index lies outside its table. */
        UNDEFINED_ELEMENT(Trap.Kind.UNDEFINED_ELEMENT.text()),
        /** An indirect call found null. */
        UNINITIALIZED_ELEMENT(Trap.Kind.UNINITIALIZED_ELEMENT.text()),
        /** An indirect call found a function of another type. */
        INDIRECT_CALL_TYPE(Trap.Kind.INDIRECT_CALL_TYPE.text()),
        /** A reference was null where it must not be. */
        NULL_REFERENCE(Trap.Kind.NULL_REFERENCE.text()),
        /** An atomic access is not aligned to its size. */
        UNALIGNED_ATOMIC(Trap.Kind.UNALIGNED_ATOMIC.text()),
        /** Code waited on a memory that is not shared. */
        UNSHARED_MEMORY(Trap.Kind.UNSHARED_MEMORY.text()),
        /** The store's stack is full, or the thread's has no room for a host function. */
        STACK_EXHAUSTED(Trap.Kind.STACK_EXHAUSTED.text()),
        /** The call outlasted the store's {@linkplain Caps#withTime time cap}. */
        OUT_OF_TIME("time cap exceeded"),
        /** The thread was interrupted in {@code memory.atomic.wait}. Its interrupt status stays set. */
        INTERRUPTED("wait interrupted");

        private final String text;

        Kind(String text) {
            this.text = text;
        }
    }

    private final Kind kind;
    private final List<String> wasmStack;

    /** Its message is the one that the specification's tests give the cause. */
    TrapException(Kind kind, List<SourceFrame> frames) {
        super(kind.text);
        this.kind = kind;
        this.wasmStack = frames.stream().map(SourceFrame::function).toList();
        CallStack.prepend(this, frames);
    }

    /** Returns the cause. */
    public Kind kind() {
        return kind;
    }

    /**
     * Returns the names of the functions that were running, innermost first, across instances, back to the nearest call
     * from Java. Inlined functions are among them; those that a tail call replaced are not. A stack is cut off after
     * about a thousand.
     */
    public List<String> wasmStack() {
        return wasmStack;
    }
}
