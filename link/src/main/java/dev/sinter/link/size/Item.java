package dev.sinter.link.size;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A function, a piece of data, or something through which code can reach them. Items refer to each other by position.
 *
 * @param name what people call it: demangled, or the start of a string literal
 * @param symbols the names that object files or the name section give it
 * @param file the input that it came from; null in a finished module
 * @param bytes what it takes in the module's file
 */
record Item(
        Kind kind,
        String name,
        List<String> symbols,
        @Nullable String file,
        long bytes) {
    enum Kind {
        FUNCTION,
        IMPORT,
        DATA,
        GLOBAL,
        TABLE,
        ELEMENTS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    boolean isCalled(String wanted) {
        return name.equals(wanted) || symbols.contains(wanted);
    }
}
