package dev.sinter.opt.share;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * The numbers by which the instructions of two stretches are compared.
 *
 * <p>An access of a local is known by how far back the previous access of its variable lies, or by its type if the
 * stretch has none; and a branch by its label, unless it leaves the stretch. So each instruction has two keys, and the
 * start of the stretch decides between them. Stretches match exactly if renaming variables turns one into the other.
 */
final class Keys {
    enum Constants {
        EQUAL,
        /** A constant matches any other of its type, and the first read of a variable. */
        MAY_DIFFER
    }

    /** The longest stretch. */
    static final int MAX_LENGTH = 2048;

    /** No stretch can hold the instruction. */
    static final int BARRIER = 0;

    /** A {@code br} or {@code br_if} that leaves the stretch and carries nothing. */
    private static final int EXIT_ALWAYS = 1;

    private static final int EXIT_IF = 2;

    /** There are three keys for each type and each distance: for get, set and tee. */
    private static final int FIRST_NEW_VARIABLE = 3;

    private static final int FIRST_DISTANCE = FIRST_NEW_VARIABLE + 3 * (ValueType.I32 - ValueType.V128 + 1);
    private static final int FIRST_INSTRUCTION = FIRST_DISTANCE + 3 * MAX_LENGTH;

    /** For each position, side by side: the last start for which the first key holds, that key, and the other. */
    private final int[] table;

    private int limit = FIRST_INSTRUCTION;

    Keys(LocalFlow flow, Constants constants) {
        Listing listing = flow.listing;
        table = new int[3 * listing.at.length];
        for (int position = 0; position < listing.at.length; position++) {
            Instruction instruction = listing.at[position];
            Opcode opcode = instruction.opcode();
            int own = FIRST_INSTRUCTION + instruction.id();
            limit = Math.max(limit, own + 1);
            if (instruction.effect() == null || (instruction.writesLocal() && flow.local(position) == 0)) {
                set(position, Listing.NONE, BARRIER, BARRIER);
            } else if (instruction.namesLocal()) {
                int access = opcode.code() - Opcode.LOCAL_GET.code();
                int distance = FIRST_DISTANCE + 3 * (position - flow.previous(position));
                set(position, flow.anchor(position), distance + access, newVariable(instruction) + access);
            } else if (opcode == Opcode.BR || opcode == Opcode.BR_IF || opcode == Opcode.BR_TABLE) {
                boolean canExit = opcode != Opcode.BR_TABLE && listing.hasBareLabel(listing.partner(position));
                int exit = opcode == Opcode.BR ? EXIT_ALWAYS : EXIT_IF;
                set(position, listing.partner(position), own, canExit ? exit : BARRIER);
            } else {
                set(
                        position,
                        Listing.NONE,
                        own,
                        constants == Constants.MAY_DIFFER && instruction.isConstant() ? newVariable(instruction) : own);
            }
        }
    }

    private void set(int position, int anchor, int inside, int outside) {
        table[3 * position] = anchor;
        table[3 * position + 1] = inside;
        table[3 * position + 2] = outside;
    }

    private static int newVariable(Instruction instruction) {
        return FIRST_NEW_VARIABLE + 3 * (ValueType.I32 - instruction.valueType());
    }

    /** All keys are below this. */
    int limit() {
        return limit;
    }

    int at(int position, int start) {
        return table[3 * position + (table[3 * position] >= start ? 1 : 2)];
    }

    static boolean isExit(int key) {
        return key == EXIT_ALWAYS || key == EXIT_IF;
    }

    static boolean startsVariable(int key) {
        return key >= FIRST_NEW_VARIABLE && key < FIRST_DISTANCE;
    }
}
