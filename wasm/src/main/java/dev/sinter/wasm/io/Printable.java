package dev.sinter.wasm.io;

import java.util.HexFormat;

/** Names from users' programs, made into text that means nothing else where it is written. */
public final class Printable {
    private Printable() {}

    /** For a line of its own, or a terminal: each control character becomes {@code \xNN}. */
    public static String of(String name) {
        StringBuilder text = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            char unit = name.charAt(i);
            if (Character.isISOControl(unit)) {
                text.append("\\x").append(HexFormat.of().toHexDigits((byte) unit));
            } else {
                text.append(unit);
            }
        }
        return text.toString();
    }

    /** A JSON string. With {@code <} escaped too, no name can end the script element that holds the JSON in a page. */
    public static String json(String name) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < name.length(); i++) {
            char unit = name.charAt(i);
            if (unit == '<' || Character.isISOControl(unit)) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(unit));
            } else {
                quoted.append(unit == '"' || unit == '\\' ? "\\" : "").append(unit);
            }
        }
        return quoted.append('"').toString();
    }
}
