package dev.sinter.rules.syntax;

import java.util.List;

/** An S-expression. */
public sealed interface Syntax {
    Position position();

    /** How many atoms and forms this is made of, itself included. */
    int size();

    default boolean is(String word) {
        return this instanceof Atom atom && atom.text().equals(word);
    }

    record Atom(String text, Position position) implements Syntax {
        @Override
        public int size() {
            return 1;
        }
    }

    /** A list in parentheses. */
    record Form(List<Syntax> items, Position position, int size) implements Syntax {
        static Form of(List<Syntax> items, Position position) {
            int size = 1;
            for (Syntax item : items) {
                size += item.size();
            }
            return new Form(List.copyOf(items), position, size);
        }

        /** The first item if that is an atom; otherwise the empty string. */
        public String head() {
            return !items.isEmpty() && items.getFirst() instanceof Atom atom ? atom.text() : "";
        }

        /** The items after the first. */
        public List<Syntax> arguments() {
            return items.subList(Math.min(1, items.size()), items.size());
        }
    }
}
