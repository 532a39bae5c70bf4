package dev.sinter.link.options;

import dev.sinter.wasm.io.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The words of a command line, each matched to its row of the option table, in order. */
final class CommandLine {
    /** One option, under the name that the user gave it. Its value is empty if it has none. */
    record Argument(Option option, String name, String value) {
        /** The value as C would read it: decimal, or hexadecimal after {@code 0x}. */
        long number() {
            try {
                boolean isHexadecimal = value.startsWith("0x") || value.startsWith("0X");
                long number = isHexadecimal ? Long.parseLong(value.substring(2), 16) : Long.parseLong(value);
                if (number >= 0) {
                    return number;
                }
                throw invalid("a number that is not negative");
            } catch (NumberFormatException e) {
                throw invalid("a whole number, such as 65536 or 0x10000");
            }
        }

        InputException invalid(String expected) {
            return new InputException("invalid value for " + name + ": '" + value + "'", "give " + expected);
        }
    }

    private static final int MOST_TYPING_ERRORS = 2;

    private final Map<String, Option> table = new LinkedHashMap<>();
    private final List<Argument> arguments = new ArrayList<>();

    CommandLine(List<String> words) {
        for (Option option : Option.values()) {
            for (String name : option.names()) {
                table.put(name, option);
            }
        }
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.startsWith("-") && word.length() > 1) {
                arguments.add(match(word, rest));
            } else if (!word.isEmpty()) {
                arguments.add(new Argument(Option.FILE, word, word));
            }
        }
    }

    List<Argument> arguments() {
        return arguments;
    }

    @Nullable
    Argument last(Option option) {
        return lastOf(option, option);
    }

    @Nullable
    Argument lastOf(Option one, Option other) {
        for (int i = arguments.size() - 1; i >= 0; i--) {
            Argument argument = arguments.get(i);
            if (argument.option() == one || argument.option() == other) {
                return argument;
            }
        }
        return null;
    }

    boolean has(Option option) {
        return last(option) != null;
    }

    /** Whether the last of two opposite flags is the first of them. */
    boolean choice(Option yes, Option no, boolean byDefault) {
        Argument last = lastOf(yes, no);
        return last == null ? byDefault : last.option() == yes;
    }

    @Nullable
    String value(Option option) {
        Argument last = last(option);
        return last == null ? null : last.value();
    }

    long number(Option option, long byDefault) {
        Argument last = last(option);
        return last == null ? byDefault : last.number();
    }

    List<String> values(Option option) {
        List<String> values = new ArrayList<>();
        for (Argument argument : arguments) {
            if (argument.option() == option) {
                values.add(argument.value());
            }
        }
        return values;
    }

    /** The values of all uses of an option that takes a list with commas. */
    List<String> items(Option option) {
        List<String> items = new ArrayList<>();
        for (String list : values(option)) {
            for (String item : list.split(",", -1)) {
                if (!item.isEmpty()) {
                    items.add(item);
                }
            }
        }
        return items;
    }

    /** A whole name wins over a letter with its value attached, so {@code -export} is not {@code -e xport}. */
    private Argument match(String word, Deque<String> rest) {
        int start = word.startsWith("--") ? 2 : 1;
        int equals = word.indexOf('=');
        String name = word.substring(start, equals < 0 ? word.length() : equals);
        String spelled = word.substring(0, start) + name;
        Option option = table.get(name);
        if (option == null || (name.length() == 1 && (start == 2 || equals >= 0))) {
            return matchJoined(word, start, name);
        }
        if (equals >= 0) {
            if (option.syntax() == Option.Syntax.FLAG) {
                throw new InputException(spelled + " takes no value", "write " + spelled + " alone");
            }
            return new Argument(option, spelled, word.substring(equals + 1));
        }
        if (option.syntax() != Option.Syntax.VALUE) {
            return new Argument(option, spelled, "");
        }
        if (rest.isEmpty()) {
            throw new InputException(spelled + " needs a value", "see --help");
        }
        return new Argument(option, spelled, rest.remove());
    }

    private Argument matchJoined(String word, int start, String name) {
        for (Option option : List.of(Option.BITCODE_LEVEL, Option.IGNORED_PREFIX)) {
            String prefix = option.names().getFirst();
            if (name.startsWith(prefix)) {
                return new Argument(option, word.substring(0, start) + prefix, word.substring(start + prefix.length()));
            }
        }
        Option letter = start == 1 ? table.get(word.substring(1, 2)) : null;
        if (letter != null && letter.syntax() == Option.Syntax.VALUE) {
            return new Argument(letter, word.substring(0, 2), word.substring(2));
        }
        throw new InputException("unknown argument: " + word, suggestion(name));
    }

    private String suggestion(String unknown) {
        String advice = "see --help";
        int fewest = Math.min(MOST_TYPING_ERRORS, unknown.length() / 2) + 1;
        for (String name : table.keySet()) {
            int errors = editDistance(unknown, name);
            if (errors < fewest) {
                fewest = errors;
                advice = "did you mean " + Option.withDashes(name) + "?";
            }
        }
        return advice;
    }

    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, column -> column);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replacing = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replacing, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[to.length()];
    }
}
