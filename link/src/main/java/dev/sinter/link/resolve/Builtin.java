package dev.sinter.link.resolve;

import dev.sinter.ir.program.DataSymbol;

/** A definition that the linker supplies. */
public sealed interface Builtin {
    String CALL_CONSTRUCTORS = "__wasm_call_ctors";
    String CALL_DESTRUCTORS = "__wasm_call_dtors";
    String INITIALISE_THREAD = "__wasm_init_tls";
    String STACK_POINTER = "__stack_pointer";
    String MEMORY_BASE = "__memory_base";
    String TABLE_BASE = "__table_base";
    String THREAD_BASE = "__tls_base";

    /** Data at this address, or a global whose first value is this address; the symbol's type says which. */
    record Address(DataSymbol value) implements Builtin {}

    /** One of the functions, or the table, which are known by their names. */
    enum Named implements Builtin {
        INSTANCE
    }
}
