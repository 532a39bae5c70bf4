package dev.sinter.api;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * A name that an input defines or refers to.
 *
 * @param name as the linker sees it, and so perhaps mangled
 * @param file the input's name, or {@code archive(member)}
 */
public record Symbol(String name, Kind kind, Set<Attribute> attributes, String file) {
    /** What a symbol stands for. */
    public enum Kind {
        FUNCTION,
        DATA,
        GLOBAL,
        TABLE,
        TAG
    }

    /** What sets a symbol apart from a plain, visible definition. */
    public enum Attribute {
        /** The input only refers to it. */
        UNDEFINED,
        /** Another definition may replace it; or, if it is undefined, it may stay so. */
        WEAK,
        /** Other inputs cannot refer to it. */
        LOCAL,
        /** {@code --export-dynamic} leaves it out. */
        HIDDEN,
        /** The input asks for the host to supply it. */
        IMPORTED,
        /** The input asks for the host to see it. */
        EXPORTED,
        /** It stays although nothing refers to it. */
        KEPT,
        /** It belongs to a group of which the link takes the first copy. */
        COMDAT,
        READ_ONLY,
        THREAD_LOCAL
    }

    public Symbol {
        requireNonNull(name);
        requireNonNull(kind);
        requireNonNull(file);
        Set<Attribute> ordered = EnumSet.noneOf(Attribute.class);
        ordered.addAll(attributes);
        attributes = Collections.unmodifiableSet(ordered);
    }
}
