package dev.sinter.elf.header;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions that the C implementation of WASI has, read from its own table. */
public final class WasiFunctions {
    public static final String MODULE = "wasi_snapshot_preview1";

    /** The export that runs a command. */
    public static final String START = "_start";

    /** The export that the functions' pointers refer to. */
    public static final String MEMORY = "memory";

    private static final Map<String, FunctionType> TYPES = readTable();

    private WasiFunctions() {}

    /** Null if WASI has no function of this name. */
    public static @Nullable FunctionType typeOf(String name) {
        return TYPES.get(name);
    }

    /** A row starts {@code {"name", "parameters", "results",}}, with a letter for each value. */
    private static Map<String, FunctionType> readTable() {
        Map<String, FunctionType> types = new HashMap<>();
        for (String line : Sources.read("wasi/wasi.c").split("\n", -1)) {
            if (line.strip().startsWith("{\"")) {
                String[] pieces = line.split("\"", -1);
                types.put(pieces[1], new FunctionType(valueTypes(pieces[3]), valueTypes(pieces[5])));
            }
        }
        return types;
    }

    private static int[] valueTypes(String letters) {
        int[] types = new int[letters.length()];
        Arrays.setAll(types, index -> letters.charAt(index) == 'I' ? ValueType.I64 : ValueType.I32);
        return types;
    }
}
