package dev.sinter.opt.egraph;

import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;

/** The e-graph's nodes: operations on classes, in flat arrays, with a hash table that finds an equal one. */
final class Nodes {
    static final int NONE = Terms.ABSENT;
    static final int MAX_OPERANDS = 3;

    private static final int OPCODE = MAX_OPERANDS;
    private static final int TYPE = OPCODE + 1;
    private static final int FIELDS = TYPE + 1;

    private int[] fields;
    private long[] words;
    private int count;

    /** Open addressing over one more than each interned node's number. At most half full. */
    private int[] table;

    private int interned;

    Nodes(int capacity) {
        fields = new int[FIELDS * capacity];
        words = new long[2 * capacity];
        table = new int[2 * Integer.highestOneBit(capacity)];
    }

    int count() {
        return count;
    }

    int opcodeOrdinal(int node) {
        return fields[FIELDS * node + OPCODE];
    }

    Opcode opcode(int node) {
        return Opcode.ofOrdinal(opcodeOrdinal(node));
    }

    int type(int node) {
        return fields[FIELDS * node + TYPE];
    }

    /** The class of an operand, or NONE past the last. */
    int operand(int node, int index) {
        return fields[FIELDS * node + index];
    }

    int operandCount(int node) {
        int operands = 0;
        while (operands < MAX_OPERANDS && operand(node, operands) != NONE) {
            operands++;
        }
        return operands;
    }

    long immediate(int node) {
        return words[2 * node];
    }

    long extra(int node) {
        return words[2 * node + 1];
    }

    /** A new node that equals no other. */
    int add(Opcode opcode, int type, int a, int b, int c, long immediate, long extra) {
        if (2 * count == words.length) {
            fields = Arrays.copyOf(fields, 2 * fields.length);
            words = Arrays.copyOf(words, 2 * words.length);
        }
        int base = FIELDS * count;
        fields[base] = a;
        fields[base + 1] = b;
        fields[base + 2] = c;
        fields[base + OPCODE] = opcode.ordinal();
        fields[base + TYPE] = type;
        words[2 * count] = immediate;
        words[2 * count + 1] = extra;
        return count++;
    }

    /** Enters the newest node in the table and returns it; or drops it and returns an equal, earlier one. */
    int internNewest() {
        int node = count - 1;
        int slot = slotFor(node);
        if (table[slot] != 0) {
            count--;
            return table[slot] - 1;
        }
        table[slot] = node + 1;
        if (2 * ++interned > table.length) {
            rehash();
        }
        return node;
    }

    private void rehash() {
        int[] old = table;
        table = new int[2 * old.length];
        for (int entry : old) {
            if (entry != 0) {
                table[slotFor(entry - 1)] = entry;
            }
        }
    }

    /** The slot that holds an equal node, or else a free one. The hash ignores the order of the first two operands. */
    private int slotFor(int node) {
        int base = FIELDS * node;
        long hash = (fields[base] + 2L) * (fields[base + 1] + 2L) + fields[base] + fields[base + 1];
        hash = (hash * 1021 + fields[base + 2]) * 1021 + fields[base + OPCODE];
        hash = (hash * 0x9e3779b97f4a7c15L + words[2 * node]) * 0x9e3779b97f4a7c15L + words[2 * node + 1];
        hash = (hash ^ hash >>> 32) * 0x9e3779b97f4a7c15L;
        int slot = (int) (hash >>> 32) & table.length - 1;
        while (table[slot] != 0 && !areEqual(node, table[slot] - 1)) {
            slot = slot + 1 & table.length - 1;
        }
        return slot;
    }

    private boolean areEqual(int one, int other) {
        int i = FIELDS * one;
        int j = FIELDS * other;
        if (fields[i + OPCODE] != fields[j + OPCODE]
                || fields[i + TYPE] != fields[j + TYPE]
                || fields[i + 2] != fields[j + 2]
                || words[2 * one] != words[2 * other]
                || words[2 * one + 1] != words[2 * other + 1]) {
            return false;
        }
        return (fields[i] == fields[j] && fields[i + 1] == fields[j + 1])
                || (fields[i] == fields[j + 1]
                        && fields[i + 1] == fields[j]
                        && opcode(one).has(Traits.COMMUTES));
    }
}
