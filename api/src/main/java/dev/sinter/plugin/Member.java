package dev.sinter.plugin;

import dev.sinter.link.demangle.Demangler;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of a {@link Program}. There is one object for each, so they compare by identity. It is good until the plugin
 * returns, or calls {@link Program#runPasses}, {@link Program#copy} or {@link Program#toModule}; then ask for it again.
 *
 * <p>Later releases may add kinds, so a {@code switch} over them needs a default.
 */
public abstract sealed class Member permits Function, Global, Memory, Data {
    final Members members;
    private final int index;

    Member(Members members, int index) {
        this.members = members;
        this.index = index;
    }

    final int index() {
        members.check();
        return index;
    }

    /** Its index, if it belongs with these. */
    final int indexIn(Members others) {
        if (!members.equals(others)) {
            members.check();
            throw new IllegalArgumentException(this + " belongs to another program");
        }
        return index();
    }

    /** Its symbol, or its name in the name section. Names may repeat, and one that has none gets a description. */
    public abstract String name();

    /** Its name as the source has it: demangled, if it is from C++ or Rust. */
    public final String displayName() {
        return Demangler.demangle(name());
    }

    /** Whether the host may call, read or write it, as far as the program's declarations show. */
    public abstract boolean isReachableFromOutside();

    /** What its code or its first value names. In a finished module, addresses are numbers and name nothing. */
    public abstract Set<Member> references();

    /** The same in every run, so that no hash table's order varies. */
    @Override
    public final int hashCode() {
        return index;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public final String toString() {
        return name();
    }
}
