package dev.sinter.rules.compile;

/**
 * Something that a matcher reads from the e-graph.
 *
 * @param path the operand indices that lead to it from the node being rewritten, one digit each
 */
record Place(Kind kind, String path) {
    static final Place ROOT = new Place(Kind.NODE, "");

    enum Kind {
        CLASS,
        /** The member of the class that is being tried. */
        NODE,
        IMMEDIATE,
        EXTRA
    }

    /** Another part of what is at the same path. */
    Place as(Kind other) {
        return new Place(other, path);
    }

    Place operand(int index) {
        return new Place(Kind.CLASS, path + index);
    }

    /** The node from which a class or a word is read. */
    Place owner() {
        return new Place(Kind.NODE, kind == Kind.CLASS ? path.substring(0, path.length() - 1) : path);
    }

    int operandIndex() {
        return path.charAt(path.length() - 1) - '0';
    }

    boolean isWord() {
        return kind == Kind.IMMEDIATE || kind == Kind.EXTRA;
    }
}
