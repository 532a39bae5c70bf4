package dev.sinter.plugin;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A line of a function's source. Two are equal if they tell the same. */
public final class SourceLine {
    private final String function;
    private final String file;
    private final int line;

    SourceLine(String function, String file, int line) {
        this.function = function;
        this.file = file;
        this.line = line;
    }

    /** The name of the inlined function that has the line; or empty, for the body's own. */
    public String function() {
        return function;
    }

    /** The path, as the debug information has it; or empty, if the line is not known. */
    public String file() {
        return file;
    }

    /** From 1; or 0, if it is not known. */
    public int line() {
        return line;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceLine that
                && function.equals(that.function)
                && file.equals(that.file)
                && line == that.line;
    }

    @Override
    public int hashCode() {
        return Objects.hash(function, file, line);
    }

    /** For people. The form may change. */
    @Override
    public String toString() {
        return (function.isEmpty() ? "" : function + " at ") + file + ":" + line;
    }
}
