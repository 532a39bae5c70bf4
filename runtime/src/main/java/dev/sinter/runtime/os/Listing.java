package dev.sinter.runtime.os;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Machine code as text: on each line the bytes of an instruction, two or more spaces, and its assembly. */
public final class Listing {
    private Listing() {}

    public static byte[] bytes(String listing) {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        for (int line = 0; line < listing.length(); line = listing.indexOf('\n', line) + 1) {
            code.writeBytes(HexFormat.ofDelimiter(" ").parseHex(listing, line, listing.indexOf("  ", line)));
        }
        return code.toByteArray();
    }
}
