package dev.sinter.link.demangle;

import org.jspecify.annotations.Nullable;

/** The types that C++ writes partly before and partly after the name that they declare. */
interface Declarator extends Node {
    /** The type that this one is derived from. */
    Node base();

    @Override
    default void printRight(Printer out) {
        out.printRight(base());
    }

    /** Whether a type has a right part: whether it is an array or a function, or leads to one. */
    static boolean hasRight(Node type, Printer out) {
        Node inner = out.resolve(type);
        while (inner instanceof Declarator derived && !(inner instanceof Array || inner instanceof Function)) {
            inner = out.resolve(derived.base());
        }
        return inner instanceof Declarator;
    }

    /** A type with its {@code const}, {@code volatile} and {@code restrict}. */
    record Qualified(Node base, String qualifiers) implements Declarator {
        @Override
        public void printLeft(Printer out) {
            out.printLeft(base);
            out.append(qualifiers);
        }
    }

    /** A pointer, a reference or, if it has an owner, a pointer to a member of that class. */
    record Pointer(Node base, @Nullable Node owner, String sigil) implements Declarator {
        @Override
        public void printLeft(Printer out) {
            Pointer pointer = collapse(out);
            Node bare = unqualified(pointer.base, out);
            out.printLeft(pointer.base);
            if (bare instanceof Array || bare instanceof Function) {
                out.append(bare instanceof Array && owner == null ? " (" : "(");
            } else if (owner != null) {
                out.append(" ");
            }
            if (owner != null) {
                out.print(owner);
            }
            out.append(pointer.sigil);
        }

        @Override
        public void printRight(Printer out) {
            Node pointee = collapse(out).base;
            Node bare = unqualified(pointee, out);
            if (bare instanceof Array || bare instanceof Function) {
                out.append(")");
            }
            out.printRight(pointee);
        }

        private boolean isReference() {
            return sigil.startsWith("&");
        }

        /** A reference to a reference is one reference, and an rvalue one only if both are. */
        private Pointer collapse(Printer out) {
            Pointer whole = this;
            while (isReference() && out.resolve(whole.base) instanceof Pointer inner && inner.isReference()) {
                whole = new Pointer(inner.base, null, whole.sigil.equals("&") ? "&" : inner.sigil);
            }
            return whole;
        }

        private static Node unqualified(Node type, Printer out) {
            Node bare = out.resolve(type);
            while (bare instanceof Qualified qualified) {
                bare = out.resolve(qualified.base);
            }
            return bare;
        }
    }

    record Array(Node base, Node length) implements Declarator {
        @Override
        public void printLeft(Printer out) {
            out.printLeft(base);
        }

        @Override
        public void printRight(Printer out) {
            out.append(out.endsWith(']') ? "[" : " [");
            out.print(length);
            out.append("]");
            out.printRight(base);
        }
    }

    /** A function type; its base is the result. */
    record Function(Node base, Node parameters, Node qualifiers) implements Declarator {
        @Override
        public void printLeft(Printer out) {
            out.printLeft(base);
            out.append(" ");
        }

        @Override
        public void printRight(Printer out) {
            out.print(parameters);
            out.printRight(base);
            out.print(qualifiers);
        }
    }

    /** A name inside its type. */
    record Declaration(Node type, Node name) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.printLeft(type);
            if (!hasRight(type, out)) {
                out.append(" ");
            }
            out.print(name);
            out.printRight(type);
        }
    }
}
