package dev.sinter.ir.text;

import dev.sinter.ir.program.Promises;
import java.util.List;
import java.util.StringJoiner;

/** Spells a function's {@link Promises}, as in {@code cold distinct=[0, 2]}. */
final class PromiseText {
    /** In the order of their bits. */
    private static final List<String> TRAITS = List.of(
            "always_inline", "inline_hint", "no_inline", "cold", "small", "writes_no_memory", "copies", "fills");

    private PromiseText() {}

    /** Nothing, or a text that starts with a space. */
    static String print(Promises promises) {
        StringBuilder text = new StringBuilder();
        for (int bit = 0; bit < TRAITS.size(); bit++) {
            text.append(promises.has(1 << bit) ? " " + TRAITS.get(bit) : "");
        }
        StringJoiner parameters = new StringJoiner(", ", " distinct=[", "]").setEmptyValue("");
        for (long rest = promises.distinctParameters(); rest != 0; rest &= rest - 1) {
            parameters.add(Integer.toString(Long.numberOfTrailingZeros(rest)));
        }
        return text.append(parameters).toString();
    }

    static Promises parse(Cursor in) {
        int traits = 0;
        for (int bit = 0; bit < TRAITS.size(); bit++) {
            traits |= in.take(TRAITS.get(bit)) ? 1 << bit : 0;
        }
        long parameters = 0;
        if (in.takeAttribute("distinct")) {
            for (int index : in.list("[", () -> in.numberBelow(Long.SIZE), "]")) {
                parameters |= 1L << index;
            }
        }
        return new Promises(traits, parameters);
    }
}
