package dev.sinter.codec.lower;

import dev.sinter.wasm.code.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function's structured control flow, in the order of its code, with blocks and edges standing for their steps. */
final class Outline {
    /** A {@code block}, {@code loop} or {@code if}, or the function itself. */
    static final class Label {
        final Opcode construct;
        int type;

        /** A {@code block} that nothing branches to is left out. */
        boolean isNeeded;

        /** How many constructs enclose the label's code, itself included. Known once it is being written. */
        int depth;

        Label(Opcode construct, int type) {
            this.construct = construct;
            this.type = type;
            this.isNeeded = construct != Opcode.BLOCK;
        }
    }

    sealed interface Item {}

    record Open(Label label) implements Item {}

    record Close(Label label) implements Item {}

    /** A block's steps, which leave its terminator's operands on the stack. */
    record Steps(int block) implements Item {}

    /** An edge's copies, and the result for its target. */
    record Transfer(int edge) implements Item {}

    /** A {@code br} or {@code br_if}. */
    record Branch(Opcode opcode, Label target) implements Item {}

    /** A {@code br_table}, with the default last. */
    record Table(Label[] targets) implements Item {}

    /** An instruction with no immediates. */
    record Bare(Opcode opcode) implements Item {}

    /** A terminator that leaves the function. */
    record Leave(int terminator) implements Item {}

    /** A place in the outline. They are linked backwards, so that a block can still be opened before an earlier one. */
    static final class Place {
        private final Item item;
        private @Nullable Place previous;

        private Place(Item item, @Nullable Place previous) {
            this.item = item;
            this.previous = previous;
        }

        Place addBefore(Item earlier) {
            Place place = new Place(earlier, previous);
            previous = place;
            return place;
        }
    }

    private @Nullable Place last;

    Place add(Item item) {
        Place place = new Place(item, last);
        last = place;
        return place;
    }

    List<Item> items() {
        List<Item> items = new ArrayList<>();
        for (Place place = last; place != null; place = place.previous) {
            items.add(place.item);
        }
        Collections.reverse(items);
        return items;
    }
}
