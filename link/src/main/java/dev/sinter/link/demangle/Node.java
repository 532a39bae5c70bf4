package dev.sinter.link.demangle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a C++ name. Substitutions share nodes, and a pack stands for another element in each round of its
 * expansion, so a name is a graph that becomes text only at the end.
 *
 * <p>A type wraps around what it declares, as in {@code int (*f)(char)}, so each node has a left and a right part.
 */
interface Node {
    void printLeft(Printer out);

    default void printRight(Printer out) {}

    default Precedence precedence() {
        return Precedence.PRIMARY;
    }

    /** The name of a class's constructors: its own, less scope and template arguments. */
    default String baseName() {
        return "";
    }

    /** What this node stands for at this point of the output, if it is only a placeholder. */
    default @Nullable Node target(Printer out) {
        return null;
    }

    /** Strings and nodes, one after the other. */
    static Node of(Object... parts) {
        return new Phrase(Precedence.PRIMARY, "", parts);
    }

    static Node expression(Precedence precedence, Object... parts) {
        return new Phrase(precedence, "", parts);
    }

    /** A phrase that qualifies or decorates a name. */
    static Node around(Node name, Object... parts) {
        return new Phrase(Precedence.PRIMARY, name.baseName(), parts);
    }

    static Node parenthesized(Node content) {
        return new Bracketed('(', content, ')');
    }

    static Node parenthesized(List<Node> items) {
        return parenthesized(new Commas(items));
    }

    static Node angled(List<Node> items) {
        return new Bracketed('<', new Commas(items), '>');
    }

    record Word(String baseName) implements Node {
        static final Node EMPTY = new Word("");

        @Override
        public void printLeft(Printer out) {
            out.append(baseName);
        }
    }

    record Phrase(Precedence precedence, String baseName, Object[] parts) implements Node {
        @Override
        public void printLeft(Printer out) {
            for (Object part : parts) {
                if (part instanceof String text) {
                    out.append(text);
                } else {
                    out.print((Node) part);
                }
            }
        }
    }

    record Commas(List<Node> items) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.printList(items);
        }
    }

    record Bracketed(char open, Node content, char close) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.printBracketed(open, content, close);
        }
    }

    /** An expression that holds a bare {@code >}, which would end the template arguments around it. */
    record Greater(Node comparison) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.print(out.isInAngles() ? parenthesized(comparison) : comparison);
        }

        @Override
        public Precedence precedence() {
            return comparison.precedence();
        }
    }

    /** A pattern that is printed once for each element of the packs in it. */
    record Expansion(Node pattern) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.printExpansion(pattern);
        }
    }

    /** A template parameter whose argument is a pack. */
    record Pack(List<Node> elements) implements Placeholder {
        @Override
        public Node target(Printer out) {
            return out.currentElement(elements);
        }
    }

    /** A node that prints as another one does. */
    interface Placeholder extends Node {
        @Override
        Node target(Printer out);

        @Override
        default void printLeft(Printer out) {
            out.printLeft(target(out));
        }

        @Override
        default void printRight(Printer out) {
            out.printRight(target(out));
        }
    }
}
