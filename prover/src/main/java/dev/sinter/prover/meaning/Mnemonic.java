package dev.sinter.prover.meaning;

import dev.sinter.wasm.code.Opcode;
import java.util.List;

/**
 * An operation's name taken apart. The specification's names are regular enough to define most operations by.
 *
 * @param shape what comes before the dot, as {@code i16x8} in {@code i16x8.extend_low_i8x16_s}
 * @param words what comes after it, split at the underscores
 */
record Mnemonic(String shape, List<String> words) {
    static Mnemonic of(Opcode opcode) {
        int dot = opcode.text().indexOf('.');
        return new Mnemonic(
                opcode.text().substring(0, dot),
                List.of(opcode.text().substring(dot + 1).split("_")));
    }

    String verb() {
        return words.getFirst();
    }

    boolean has(String word) {
        return words.contains(word);
    }

    boolean isSigned() {
        return has("s");
    }

    boolean isFloat() {
        return shape.startsWith("f");
    }

    /** The bits in the shape, or in its lanes. */
    int width() {
        return widthOf(shape);
    }

    /** The same for the shape that the operation converts from, which is its own unless it names another. */
    int sourceWidth() {
        return widthOf(words.stream()
                .filter(word -> word.matches("[if][0-9]+x[0-9]+"))
                .findFirst()
                .orElse(shape));
    }

    private static int widthOf(String shape) {
        return Integer.parseInt(shape.substring(1).replaceFirst("x.*", ""));
    }

    IllegalArgumentException unknown() {
        return new IllegalArgumentException(shape + "." + String.join("_", words) + " has no meaning in SMT");
    }
}
