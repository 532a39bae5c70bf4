package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/**
 * A function's variables in memory. Each is a {@code stack.slot} in the entry block, whose value is its address.
 *
 * <p>A slot's bytes are undefined at first, and again after each of its <em>markers</em>, {@code stack.begin} and {@code
 * stack.end}. It may be accessed only while it lives: from a begin, or from the function's start if it has none, until an
 * end or the function's return. Markers need not come in pairs.
 */
public final class StackSlots {
    /** The stack pointer is always a multiple of this. */
    public static final int STACK_ALIGNMENT = 16;

    private StackSlots() {}

    /** The body's slots, in order. */
    public static IntArrayList of(Body body) {
        IntArrayList slots = new IntArrayList();
        for (int value = body.first(Body.ENTRY); value != Body.NONE; value = body.next(value)) {
            if (isSlot(body, value)) {
                slots.add(value);
            }
        }
        return slots;
    }

    /** The body's markers, in reverse postorder. */
    public static IntArrayList markers(Body body) {
        IntArrayList markers = new IntArrayList();
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                if (isMarker(body.opcode(value))) {
                    markers.add(value);
                }
            }
        }
        return markers;
    }

    /** The slots that do not live from the function's start. */
    public static BitSet begun(Body body) {
        BitSet begun = new BitSet();
        for (int marker : markers(body)) {
            if (body.opcode(marker) == Opcode.STACK_BEGIN) {
                begun.set(body.operand(marker, 0));
            }
        }
        return begun;
    }

    public static boolean isSlot(Body body, int value) {
        return body.opcode(value) == Opcode.STACK_SLOT;
    }

    public static boolean isMarker(Opcode opcode) {
        return opcode == Opcode.STACK_BEGIN || opcode == Opcode.STACK_END;
    }

    public static long size(Body body, int slot) {
        return body.immediate(slot);
    }

    public static long alignment(Body body, int slot) {
        return 1L << body.extra(slot);
    }

    /** A new marker, in no block yet. */
    public static int marker(Body body, Opcode opcode, int slot) {
        int marker = body.create(opcode, ValueType.VOID, 1, 0, 0);
        body.setOperand(marker, 0, slot);
        return marker;
    }

    /** The next multiple of a power of two. */
    public static long alignUp(long offset, long alignment) {
        return (offset + alignment - 1) & -alignment;
    }
}
