package dev.sinter.elf.header;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** C text with holes. A hole is a dollar and lower-case letters; what fills it is not searched for more. */
final class Template {
    private final String text;
    private final Map<String, Object> values = new HashMap<>();

    Template(String text) {
        this.text = text;
    }

    Template with(String hole, Object value) {
        values.put(hole, value);
        return this;
    }

    @Override
    public String toString() {
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (int start = text.indexOf('$'); start >= 0; start = text.indexOf('$', done)) {
            out.append(text, done, start);
            done = start + 1;
            while (done < text.length() && Character.isLowerCase(text.charAt(done))) {
                done++;
            }
            String hole = text.substring(start + 1, done);
            out.append(Objects.requireNonNull(values.get(hole), hole));
        }
        return out.append(text, done, text.length()).toString();
    }
}
