package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import java.util.function.UnaryOperator;

/**
 * A place that code can write and read again: a local, a global, a word of memory or a field. Its code has no branches,
 * so it may stand within any labels.
 *
 * @param write makes the code that stores a value
 */
record Cell(int type, Snippet read, UnaryOperator<Snippet> write) {
    static Cell local(int type, int local) {
        return new Cell(type, code(LOCAL_GET, local), value -> code(value, LOCAL_SET, local));
    }
}
