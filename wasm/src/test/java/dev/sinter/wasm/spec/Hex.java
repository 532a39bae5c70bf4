package dev.sinter.wasm.spec;

import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.util.HexFormat;

/** Binaries spelled in hexadecimal, with spaces wherever they help the eye. */
public final class Hex {
    private Hex() {}

    public static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
    }

    public static Slice slice(String hex) {
        return new Source("test.wasm", bytes(hex)).whole();
    }

    /** A module with these sections. */
    public static Source module(String sections) {
        return slice("0061736d 01000000" + sections).source();
    }
}
