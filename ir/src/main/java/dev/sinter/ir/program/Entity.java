package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.ExternalType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table, memory, global or tag of a program.
 *
 * @param importName null if the program defines it
 * @param initializer a defined global's or table's first value, where there is one
 */
public record Entity<T extends ExternalType>(
        @Nullable String name,
        T type,
        @Nullable ImportName importName,
        @Nullable Code initializer) {
    public Entity<T> withType(T other) {
        return new Entity<>(name, other, importName, initializer);
    }

    /** This entity with another form of its initialiser. */
    public Entity<T> mapCode(UnaryOperator<Code> mapping) {
        return initializer == null ? this : new Entity<>(name, type, importName, mapping.apply(initializer));
    }
}
