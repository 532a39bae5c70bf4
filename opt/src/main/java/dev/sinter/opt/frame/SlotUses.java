package dev.sinter.opt.frame;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.opt.memory.Addresses;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the addresses that lie a constant distance from a stack slot, and all that uses them otherwise. */
final class SlotUses {
    private static final int NONE = Body.NONE;

    /** An address as an operand of an instruction or, if {@code edge} is one, as an argument that a terminator passes. */
    record Use(int address, int user, int edge, int index) {}

    private final Body body;
    private final int[] slots;
    private final long[] offsets;
    private final List<Use> uses = new ArrayList<>();

    /** The slots, their markers, and the steps from them. */
    private final IntArrayList definitions = new IntArrayList();

    SlotUses(Body body) {
        this.body = body;
        slots = new int[body.valueCount()];
        offsets = new long[body.valueCount()];
        Arrays.fill(slots, NONE);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                visit(value);
            }
            for (int successor = 0; successor < body.successorCount(block); successor++) {
                int edge = body.edge(block, successor);
                for (int i = 0; i < body.argumentCount(edge); i++) {
                    note(body.argument(edge, i), body.last(block), edge, i);
                }
            }
        }
    }

    /** In reverse postorder. */
    List<Use> all() {
        return uses;
    }

    int slot(Use use) {
        return slots[use.address];
    }

    long offset(Use use) {
        return offsets[use.address];
    }

    /** Whether the address is that of an access, which has an offset of its own. */
    boolean isAccess(Use use) {
        return use.edge == NONE && use.index == 0 && Addresses.isAccessToFirstMemory(body, use.user);
    }

    void replace(Use use, int value) {
        if (use.edge == NONE) {
            body.setOperand(use.user, use.index, value);
        } else {
            body.setArgument(use.edge, use.index, value);
        }
    }

    /** Takes out all that concerns slots, once every use has been replaced. */
    void removeDefinitions() {
        for (int definition : definitions) {
            body.remove(definition);
        }
    }

    private void visit(int value) {
        if (body.opcode(value).concernsSlots()) {
            slots[value] = StackSlots.isSlot(body, value) ? value : NONE;
            definitions.add(value);
        } else if (Addresses.isStep(body, value) && slots[body.operand(value, 0)] != NONE) {
            slots[value] = slots[body.operand(value, 0)];
            offsets[value] = offsets[body.operand(value, 0)] + Addresses.step(body, value);
            definitions.add(value);
        } else {
            for (int i = 0; i < body.operandCount(value); i++) {
                note(body.operand(value, i), value, NONE, i);
            }
        }
    }

    private void note(int address, int user, int edge, int index) {
        if (slots[address] != NONE) {
            uses.add(new Use(address, user, edge, index));
        }
    }
}
