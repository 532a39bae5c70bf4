package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function's structured control flow, in the order of its code, with blocks and edges standing for their steps. */
final class Outline {
    /** A construct, or the function itself. */
    static final class Label {
        final Opcode construct;

        /** The type of its result; or a tuple, whose block type has an index. */
        int type;

        int typeIndex;
        private int tupleSize;

        /** For the construct that ends where a handler starts: that block, and how many values it finds on the stack. */
        int handler = Body.NONE;

        int arriving;
        boolean passesException;

        /** For a construct that only redirects exceptions: the labels of their handlers. With none they leave the function. */
        @Nullable
        List<Label> receivers;

        /** A {@code block} that nothing branches to is left out. */
        boolean isNeeded;

        /** How many constructs enclose the label's code, itself included. Known once it is being written. */
        int depth;

        Label(Opcode construct, int type) {
            this.construct = construct;
            this.type = type;
            this.isNeeded = construct != Opcode.BLOCK;
        }

        /** Returns whether there is a block type for them. */
        boolean setResults(int[] results, Declarations declarations) {
            type = Typing.resultType(results);
            tupleSize = results.length;
            typeIndex =
                    results.length < 2 ? 0 : declarations.findType(new FunctionType(IntArrays.EMPTY_ARRAY, results));
            return typeIndex >= 0;
        }

        int resultCount() {
            return type == ValueType.TUPLE ? tupleSize : type == ValueType.VOID ? 0 : 1;
        }
    }

    sealed interface Item {}

    record Open(Label label) implements Item {}

    /** The {@code else} of an {@code if}, or the {@code catch} of a {@code try}. */
    record Divide(Label label) implements Item {}

    record Close(Label label) implements Item {}

    /** The steps that take what a catch or a {@code try_call} has left on the stack for a block. */
    record Receive(int block) implements Item {}

    /** A block's other steps, which leave its terminator's operands on the stack, or run its {@code try_call}. */
    record Steps(int block) implements Item {}

    /** An edge's copies, and the result for its target. */
    record Transfer(int edge) implements Item {}

    /** A {@code br} or {@code br_if}. */
    record Branch(Opcode opcode, Label target) implements Item {}

    /** Says how the condition of the next item usually comes out. */
    record Hint(boolean isLikely) implements Item {}

    /** A {@code br_table}, with the default last. */
    record Table(Label[] targets) implements Item {}

    /** An instruction with no immediates. */
    record Bare(Opcode opcode) implements Item {}

    /** A terminator that leaves the function, or throws. */
    record Leave(int terminator) implements Item {}

    record Rethrow(int terminator, Label caught) implements Item {}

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

    boolean endsWithConstruct() {
        return last != null && last.item instanceof Close;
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
