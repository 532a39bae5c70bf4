package dev.sinter.link.input;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A text file of symbols that the host supplies, as Emscripten writes for its JavaScript library.
 *
 * @param dependencies for each of them, the symbols that the host's code for it needs the module to export
 */
public record StubLibrary(String name, Map<String, List<String>> dependencies) {
    static boolean isOne(String start) {
        return start.startsWith("#STUB") || start.startsWith("\uFEFF#STUB");
    }

    /** After the first, each line is blank, a comment, {@code SYMBOL}, or {@code SYMBOL: DEPENDENCY, ...}. */
    static StubLibrary read(String name, String text) {
        Map<String, List<String>> dependencies = new LinkedHashMap<>();
        for (String line : text.lines().skip(1).map(String::strip).toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] sides = (line + ":").split(":", -1);
                List<String> needed = new ArrayList<>();
                for (String symbol : sides[1].split(",", -1)) {
                    if (!symbol.isBlank()) {
                        needed.add(symbol.strip());
                    }
                }
                dependencies.put(sides[0].strip(), needed);
            }
        }
        return new StubLibrary(name, dependencies);
    }
}
