package dev.sinter.safety;

import dev.sinter.plugin.Context;
import dev.sinter.plugin.PluginException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The errors that the user does not want to hear of: lines of {@code KIND:FUNCTION}, where {@code *} matches anything. */
final class Suppressions {
    /** @param pieces the texts between the stars */
    private record Rule(int kinds, List<String> pieces) {
        boolean matches(String name) {
            if (pieces.size() == 1) {
                return name.equals(pieces.getFirst());
            }
            int at = name.startsWith(pieces.getFirst()) ? pieces.getFirst().length() : -1;
            for (int i = 1; i < pieces.size() - 1 && at >= 0; i++) {
                int found = name.indexOf(pieces.get(i), at);
                at = found < 0 ? -1 : found + pieces.get(i).length();
            }
            return at >= 0 && name.substring(at).endsWith(pieces.getLast());
        }
    }

    private final List<Rule> rules = new ArrayList<>();

    private Suppressions() {}

    static Suppressions read(List<String> files, Context context) {
        Suppressions suppressions = new Suppressions();
        for (String file : files) {
            if (file.isEmpty()) {
                throw new PluginException("the option suppressions needs a file", "write suppressions=FILE");
            }
            List<String> lines = context.readLines(file);
            for (int i = 0; i < lines.size(); i++) {
                String line = lines.get(i).strip();
                if (!line.isEmpty() && !line.startsWith("#")) {
                    suppressions.rules.add(parse(line, file + ":" + (i + 1)));
                }
            }
        }
        return suppressions;
    }

    private static Rule parse(String line, String place) {
        String[] parts = line.split(":", 2);
        if (parts.length < 2 || parts[1].isBlank()) {
            throw new PluginException(
                    place + ": '" + line + "' names no function", "write KIND:FUNCTION, as in leak:parse_*");
        }
        String word = parts[0].strip();
        List<String> words = Stream.of(Kind.values()).map(Kind::word).toList();
        if (!word.equals("*") && !words.contains(word)) {
            throw new PluginException(
                    place + ": there is no kind of error '" + word + "'",
                    "give * or one of " + String.join(", ", words));
        }
        return new Rule(
                word.equals("*") ? -1 : 1 << words.indexOf(word),
                List.of(parts[1].strip().split("\\*", -1)));
    }

    boolean isEmpty() {
        return rules.isEmpty();
    }

    /** A bit for each kind that is suppressed while a function is on the stack. It may be named without its parameters. */
    int kindsFor(String symbol, String shown) {
        int parameters = shown.indexOf('(', shown.startsWith("(anonymous namespace)") ? 1 : 0);
        String bare = parameters < 0 ? shown : shown.substring(0, parameters);
        int kinds = 0;
        for (Rule rule : rules) {
            kinds |= rule.matches(symbol) || rule.matches(shown) || rule.matches(bare) ? rule.kinds : 0;
        }
        return kinds;
    }
}
