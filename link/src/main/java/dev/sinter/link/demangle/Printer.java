package dev.sinter.link.demangle;

import java.util.List;

/** Turns a graph of nodes into text, within a {@link Budget}. */
final class Printer {
    private static final int NO_PACK = -1;

    private final StringBuilder text = new StringBuilder(128);
    private final Budget budget = new Budget();
    private boolean isInAngles;

    /** The length of the first pack met in the innermost expansion, and the element that this round prints. */
    private int packSize = NO_PACK;

    private int packIndex;

    private Printer() {}

    static String text(Node name) {
        Printer printer = new Printer();
        printer.print(name);
        return printer.text.toString();
    }

    void append(String piece) {
        Budget.checkLength(text.append(piece));
    }

    boolean endsWith(char last) {
        return !text.isEmpty() && text.charAt(text.length() - 1) == last;
    }

    boolean isInAngles() {
        return isInAngles;
    }

    void print(Node node) {
        printLeft(node);
        printRight(node);
    }

    void printLeft(Node node) {
        budget.enter();
        node.printLeft(this);
        budget.leave();
    }

    void printRight(Node node) {
        budget.enter();
        node.printRight(this);
        budget.leave();
    }

    /** Looks through placeholders. Each look is charged, which ends any loop over a type that contains itself. */
    Node resolve(Node node) {
        Node resolved = node;
        for (Node next = node; next != null; next = next.target(this)) {
            budget.step();
            resolved = next;
        }
        return resolved;
    }

    void printBracketed(char open, Node content, char close) {
        boolean wasInAngles = isInAngles;
        isInAngles = open == '<';
        text.append(open);
        print(content);
        text.append(close);
        isInAngles = wasInAngles;
    }

    /** An empty pack prints nothing, and so takes no comma. */
    void printList(List<Node> items) {
        int listStart = text.length();
        for (Node item : items) {
            int beforeComma = text.length();
            append(beforeComma == listStart ? "" : ", ");
            int itemStart = text.length();
            print(item.precedence() == Precedence.COMMA ? Node.parenthesized(item) : item);
            if (text.length() == itemStart) {
                text.setLength(beforeComma);
            }
        }
    }

    /** The first round finds out how long the pack is, if there is one. */
    void printExpansion(Node pattern) {
        int outerSize = packSize;
        int outerIndex = packIndex;
        int start = text.length();
        packSize = NO_PACK;
        packIndex = 0;
        print(pattern);
        if (packSize == NO_PACK) {
            append("...");
        } else if (packSize == 0) {
            text.setLength(start);
        }
        for (packIndex = 1; packIndex < packSize; packIndex++) {
            append(", ");
            print(pattern);
        }
        packSize = outerSize;
        packIndex = outerIndex;
    }

    Node currentElement(List<Node> pack) {
        if (packSize == NO_PACK) {
            packSize = pack.size();
        }
        return packIndex < pack.size() ? pack.get(packIndex) : Node.Word.EMPTY;
    }
}
