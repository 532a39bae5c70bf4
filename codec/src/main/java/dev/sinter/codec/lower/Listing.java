package dev.sinter.codec.lower;

import dev.sinter.codec.lower.Copies.Early;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.codec.lower.Outline.Steps;
import dev.sinter.codec.lower.Outline.Transfer;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;
import java.util.List;

/** A function's code as one row of {@link Step}s, control flow and copies included. Locals are still known by values. */
final class Listing {
    private final Body body;
    private final Schedule schedule;
    private final Copies copies;
    private final BlockResults results;
    private final List<Item> outline;
    private int[] steps;
    private int size;

    Listing(Body body, Schedule schedule, Copies copies, BlockResults results, List<Item> outline) {
        this.body = body;
        this.schedule = schedule;
        this.copies = copies;
        this.results = results;
        this.outline = outline;
        steps = new int[schedule.size() + outline.size()];
        for (int i = 0; i < outline.size(); i++) {
            addItem(i);
        }
    }

    int size() {
        return size;
    }

    /** The steps, which the caller may change. The array may be longer than {@link #size}. */
    int[] steps() {
        return steps;
    }

    void replace(int[] newSteps, int newSize) {
        steps = newSteps;
        size = newSize;
    }

    /** The item that a control step stands for. */
    Item item(int step) {
        return outline.get(Step.subject(step));
    }

    private void addItem(int index) {
        Item item = outline.get(index);
        if (item instanceof Steps(int block)) {
            addBlock(block);
        } else if (item instanceof Transfer(int edge)) {
            addTransfer(edge);
        } else if (isWritten(item)) {
            add(Step.of(Step.CONTROL, index));
        }
    }

    private static boolean isWritten(Item item) {
        if (item instanceof Open(Label label)) {
            return label.isNeeded;
        }
        return !(item instanceof Close(Label label)) || label.isNeeded;
    }

    private void addBlock(int block) {
        int exit = schedule.exit(block);
        for (int position = schedule.entry(block); position < exit; position++) {
            for (Early copy = copies.at(position); copy != null; copy = copy.nextAtPosition) {
                if (copy.clients > 0) {
                    add(Step.of(Step.TEE, copy.web));
                }
            }
            if (schedule.kind(position) != Step.NOTHING) {
                add(schedule.step(position));
            }
        }
        for (Early copy = copies.at(exit); copy != null; copy = copy.nextAtPosition) {
            if (copy.clients > 0) {
                push(copy.source);
                add(Step.of(Step.COPY, copy.web));
            }
        }
    }

    /** All sources go on the stack before any local is set, so the copies happen at once, cycles and all. */
    private void addTransfer(int edge) {
        if (results.valueToPush(edge) != Body.NONE) {
            push(results.valueToPush(edge));
        }
        for (int i = 0; i < body.argumentCount(edge); i++) {
            if (copies.isOnEdge(edge, i)) {
                push(body.argument(edge, i));
            }
        }
        for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
            if (copies.isOnEdge(edge, i)) {
                add(Step.of(Step.COPY, body.parameter(body.target(edge), i)));
            }
        }
    }

    private void push(int value) {
        add(Step.of(body.opcode(value).has(Traits.CONSTANT) ? Step.COMPUTE : Step.GET, value));
    }

    private void add(int step) {
        if (size == steps.length) {
            steps = Arrays.copyOf(steps, 2 * size);
        }
        steps[size++] = step;
    }
}
