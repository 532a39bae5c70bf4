package dev.sinter.x64.abi;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;

/** The import through which a program raises custom events. No host supplies it: it does nothing but hold a sled. */
public final class EventImport {
    public static final String MODULE = "sinter";
    public static final String NAME = "event";

    private EventImport() {}

    /** It takes an address and a length, both of 32 bits or both of 64. */
    public static boolean matches(String module, String name, FunctionType type) {
        int[] parameters = type.parameters();
        return module.equals(MODULE)
                && name.equals(NAME)
                && type.results().length == 0
                && parameters.length == 2
                && parameters[0] == parameters[1]
                && (parameters[0] == ValueType.I32 || parameters[0] == ValueType.I64);
    }

    public static boolean matches(Program program, int function) {
        ImportName name = program.functions().get(function).importName();
        return name != null && matches(name.module(), name.field(), program.functionType(function));
    }
}
