package dev.sinter.wasm.code;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.HashMap;
import java.util.Map;

/** Parses the opcode table's signatures. Rows that spell the same one share it. */
final class Signatures {
    private static final String LETTERS = "ilfdva";
    private static final int[] TYPES = {
        ValueType.I32, ValueType.I64, ValueType.F32, ValueType.F64, ValueType.V128, ValueType.ADDRESS
    };
    private static final Map<String, FunctionType> PARSED = new HashMap<>();

    private Signatures() {}

    static FunctionType parse(String text) {
        FunctionType type = PARSED.get(text);
        if (type == null) {
            int colon = text.indexOf(':');
            type = new FunctionType(types(text.substring(0, colon)), types(text.substring(colon + 1)));
            PARSED.put(text, type);
        }
        return type;
    }

    private static int[] types(String letters) {
        int[] types = new int[letters.length()];
        for (int i = 0; i < types.length; i++) {
            types[i] = TYPES[LETTERS.indexOf(letters.charAt(i))];
        }
        return types;
    }
}
