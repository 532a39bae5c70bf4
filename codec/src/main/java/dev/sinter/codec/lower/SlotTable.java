package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Takes a body's stack slots out of its code. They are declared at the start of the function, and each use becomes a
 * {@code stack.address} with the slot's number, which needs no local.
 */
final class SlotTable {
    private final Body body;
    private final IntArrayList slots;
    private final Int2IntOpenHashMap numbers = new Int2IntOpenHashMap();

    private SlotTable(Body body) {
        this.body = body;
        slots = StackSlots.of(body);
    }

    static SlotTable extract(Body body) {
        SlotTable table = new SlotTable(body);
        if (table.isEmpty()) {
            return table;
        }
        for (int slot : table.slots) {
            table.numbers.put(slot, table.numbers.size());
            body.remove(slot);
        }
        for (int block : body.flow().order()) {
            table.replaceUses(block);
        }
        return table;
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    private void replaceUses(int block) {
        for (int user = body.first(block); user != Body.NONE; user = body.next(user)) {
            for (int i = 0; i < body.operandCount(user); i++) {
                body.setOperand(user, i, addressed(body.operand(user, i), user));
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                body.setArgument(edge, i, addressed(body.argument(edge, i), body.last(block)));
            }
        }
    }

    private int addressed(int value, int user) {
        if (!StackSlots.isSlot(body, value)) {
            return value;
        }
        body.setCurrentLocation(body.location(user));
        int address = body.create(Opcode.STACK_ADDRESS, body.type(value), 0, numbers.get(value), 0);
        body.insertBefore(user, address);
        return address;
    }

    void declare(ByteWriter out) {
        for (int i = 0; i < slots.size(); i++) {
            Opcode.STACK_SLOT.write(out);
            out.u64(body.immediate(slots.getInt(i)));
            out.u64(body.extra(slots.getInt(i)));
            Opcode.DROP.write(out);
        }
    }
}
