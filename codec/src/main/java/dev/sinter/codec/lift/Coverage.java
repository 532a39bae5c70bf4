package dev.sinter.codec.lift;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;

/** What the SSA form can hold: Wasm 2.0 with memory64, multiple memories, tail calls and atomics. */
final class Coverage {
    private Coverage() {}

    static boolean includes(Opcode opcode) {
        Feature feature = opcode.feature();
        return feature != Feature.EXCEPTIONS
                && feature != Feature.GARBAGE_COLLECTION
                && feature != Feature.RELAXED_SIMD;
    }

    static boolean includes(int type) {
        return !ValueType.isReference(type) || type == ValueType.FUNCREF || type == ValueType.EXTERNREF;
    }

    static boolean includes(int[] types) {
        for (int type : types) {
            if (!includes(type)) {
                return false;
            }
        }
        return true;
    }

    static boolean includes(FunctionType type) {
        return includes(type.parameters()) && includes(type.results());
    }
}
