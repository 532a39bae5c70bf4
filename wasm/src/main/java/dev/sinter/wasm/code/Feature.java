package dev.sinter.wasm.code;

/** The extensions of Wasm 1.0 that bring opcodes, under the names that the target-features section gives them. */
public enum Feature {
    MVP("mvp"),
    SIGN_EXTENSION("sign-ext"),
    SATURATING_CONVERSION("nontrapping-fptoint"),
    BULK_MEMORY("bulk-memory"),
    REFERENCE_TYPES("reference-types"),
    SIMD("simd128"),
    RELAXED_SIMD("relaxed-simd"),
    TAIL_CALL("tail-call"),
    ATOMICS("atomics"),
    EXCEPTIONS("exception-handling"),
    /** Garbage collection, with the typed function references that it builds on. */
    GARBAGE_COLLECTION("gc");

    private final String text;

    Feature(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    /** The feature that brought the opcode with this code in the opcode table. */
    static Feature introducing(int code) {
        int low = code & 0xffff;
        return switch (code >> 16) {
            case 0xfb -> GARBAGE_COLLECTION;
            case 0xfc -> low < 8 ? SATURATING_CONVERSION : low < 15 ? BULK_MEMORY : REFERENCE_TYPES;
            case 0xfd -> low < 0x100 ? SIMD : RELAXED_SIMD;
            case 0xfe -> ATOMICS;
            default ->
                switch (code) {
                    case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f -> EXCEPTIONS;
                    case 0x12, 0x13 -> TAIL_CALL;
                    case 0x14, 0x15, 0xd3, 0xd4, 0xd5, 0xd6 -> GARBAGE_COLLECTION;
                    case 0x1c, 0x25, 0x26, 0xd0, 0xd1, 0xd2 -> REFERENCE_TYPES;
                    case 0xc0, 0xc1, 0xc2, 0xc3, 0xc4 -> SIGN_EXTENSION;
                    default -> MVP;
                };
        };
    }
}
