package dev.sinter.elf.header;

import java.util.Locale;

/** What the identifiers of one module's header start with, before an underscore. */
public record Prefix(String text) {
    /** It must start with a letter, and stay clear of the runtime's own identifiers. */
    public static boolean isValid(String text) {
        return !text.isEmpty()
                && CText.isLetter(text.charAt(0))
                && CText.word(text).equals(text)
                && !(text + "_").toLowerCase(Locale.ROOT).startsWith("sinter_");
    }

    /** The nearest valid prefix to a file's name. */
    public static Prefix near(String name) {
        String word = CText.word(name);
        return new Prefix(isValid(word) ? word : "wasm_" + word);
    }
}
