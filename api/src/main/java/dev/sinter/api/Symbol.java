package dev.sinter.api;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** A name that an input defines or refers to. Immutable. */
public final class Symbol {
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
        /** Data to which nothing may write. */
        READ_ONLY,
        /** Data of which each thread has its own copy. */
        THREAD_LOCAL
    }

    private final String name;
    private final Kind kind;
    private final Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
    private final String file;

    Symbol(String name, Kind kind, Set<Attribute> attributes, String file) {
        this.name = name;
        this.kind = kind;
        this.attributes.addAll(attributes);
        this.file = file;
    }

    /** As the linker sees it, and so perhaps mangled. */
    public String name() {
        return name;
    }

    /** What it stands for. */
    public Kind kind() {
        return kind;
    }

    /** In the order of their declaration. A plain, visible definition has none. */
    public Set<Attribute> attributes() {
        return Collections.unmodifiableSet(attributes);
    }

    /** The input's name, or {@code archive(member)}. */
    public String file() {
        return file;
    }

    /** For people. The form may change. */
    @Override
    public String toString() {
        return kind + " " + name + " " + attributes;
    }
}
