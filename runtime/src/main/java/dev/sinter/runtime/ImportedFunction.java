package dev.sinter.runtime;

import org.jspecify.annotations.Nullable;

/**
 * A function that an instance imports.
 *
 * @param binding null if another instance serves it
 */
record ImportedFunction(
        CompiledModule.Import declaration, @Nullable Binding binding) {
    ExternType.Function type() {
        return (ExternType.Function) declaration.type();
    }

    /** The host function has returned by now, so the stack trace of a mistake would not show which one it was. */
    void writeResults(Values values, @Nullable Object @Nullable [] results) {
        try {
            values.writeSlots(type().results(), results == null ? new Object[0] : results);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "wrong results from the host function " + Instantiation.name(declaration) + ": " + e.getMessage(),
                    e);
        }
    }
}
