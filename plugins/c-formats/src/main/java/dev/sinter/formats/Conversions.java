package dev.sinter.formats;

import java.util.BitSet;
import java.util.List;

/** Finds the letters of the conversions in formats. It may find too many, as within a set of {@code scanf}'s, but never too few. */
final class Conversions {
    private static final String FLAGS = " #+-'0123456789.*$";
    private static final String LENGTHS = "hljztL";

    private Conversions() {}

    /** To {@code scanf}, {@code m} is a modifier; to {@code printf}, a conversion. */
    static BitSet in(List<String> formats, boolean isInput) {
        BitSet letters = new BitSet();
        String modifiers = FLAGS + LENGTHS + (isInput ? "m" : "");
        for (String format : formats) {
            for (int percent = format.indexOf('%'); percent >= 0; ) {
                int at = percent + 1;
                boolean hasLength = false;
                while (at < format.length() && modifiers.indexOf(format.charAt(at)) >= 0) {
                    hasLength |= LENGTHS.indexOf(format.charAt(at++)) >= 0;
                }
                add(letters, at < format.length() ? format.charAt(at) : '%', hasLength);
                percent = format.indexOf('%', format.startsWith("%%", percent) ? percent + 2 : percent + 1);
            }
        }
        return letters;
    }

    /** The library turns {@code %lc} and {@code %ls} into {@code %C} and {@code %S}, or the other way round. */
    private static void add(BitSet letters, char letter, boolean hasLength) {
        letters.set(letter);
        if (letter == 'C' || letter == 'S' || (hasLength && (letter == 'c' || letter == 's'))) {
            letters.set(letter ^ ('a' - 'A'));
        }
    }
}
