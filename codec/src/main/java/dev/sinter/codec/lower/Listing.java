package dev.sinter.codec.lower;

import static java.util.Objects.requireNonNull;

import dev.sinter.codec.lower.Copies.Early;
import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Branch;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Divide;
import dev.sinter.codec.lower.Outline.Hint;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Leave;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.codec.lower.Outline.Receive;
import dev.sinter.codec.lower.Outline.Rethrow;
import dev.sinter.codec.lower.Outline.Steps;
import dev.sinter.codec.lower.Outline.Table;
import dev.sinter.codec.lower.Outline.Transfer;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;

/** A function's code as one row of {@link Step}s, control flow and copies included. Locals are still known by values. */
final class Listing {
    private static final int NONE = Body.NONE;

    /** The steps of a statement that may throw, as far as a construct must enclose them, and the type that they leave. */
    record Site(int start, int end, int type) {}

    private final Body body;
    private final Declarations declarations;
    private final Schedule schedule;
    private final Copies copies;
    private final BlockResults results;
    private final List<Item> outline;
    private int[] steps;
    private int size;

    /** By the position of the step that throws, until steps are replaced. */
    private final Int2ObjectOpenHashMap<Site> sites = new Int2ObjectOpenHashMap<>(0);

    private int statementStart;
    private int thrower;
    private int unsettledResults;

    Listing(
            Body body,
            Declarations declarations,
            Schedule schedule,
            Copies copies,
            BlockResults results,
            List<Item> outline) {
        this.body = body;
        this.declarations = declarations;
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

    /** A step for a new item. */
    int control(Item item) {
        outline.add(item);
        return Step.of(Step.CONTROL, outline.size() - 1);
    }

    Site site(int position) {
        return requireNonNull(sites.get(position));
    }

    /** The instruction that a step runs, or NONE. */
    int instruction(int step) {
        if (Step.kind(step) != Step.CONTROL) {
            return Step.kind(step) == Step.COMPUTE || Step.kind(step) == Step.COMPUTE_NEGATED
                    ? Step.subject(step)
                    : NONE;
        }
        return item(step) instanceof Leave(int terminator)
                ? terminator
                : item(step) instanceof Rethrow rethrow ? rethrow.terminator() : NONE;
    }

    /** How many values a step takes, other than those that it hands to a label. */
    int operandCount(int step) {
        return switch (Step.kind(step)) {
            case Step.GET -> 0;
            case Step.COMPUTE, Step.COMPUTE_NEGATED -> body.operandCount(Step.subject(step));
            case Step.CONTROL -> operandCount(item(step));
            default -> 1;
        };
    }

    private int operandCount(Item item) {
        if (item instanceof Leave(int terminator)) {
            return body.operandCount(terminator);
        }
        boolean takesOne = item instanceof Table
                || (item instanceof Open(Label label) && label.construct == Opcode.IF)
                || (item instanceof Branch branch && branch.opcode() == Opcode.BR_IF)
                || (item instanceof Bare(Opcode opcode) && opcode != Opcode.RETURN && opcode != Opcode.UNREACHABLE);
        return takesOne ? 1 : 0;
    }

    /** How many values a step leaves: after the end of a construct, or at the start of its second arm. */
    int resultCount(int step) {
        return switch (Step.kind(step)) {
            case Step.GET, Step.TEE -> 1;
            case Step.COMPUTE, Step.COMPUTE_NEGATED -> Typing.resultCount(body, declarations, Step.subject(step));
            case Step.CONTROL -> resultCount(item(step));
            default -> 0;
        };
    }

    private int resultCount(Item item) {
        return item instanceof Close(Label label)
                ? label.resultCount()
                : item instanceof Divide(Label divided)
                        ? divided.arriving
                        : item instanceof Bare ? operandCount(item) : 0;
    }

    boolean startsArm(int step) {
        return Step.kind(step) == Step.CONTROL && (item(step) instanceof Open || item(step) instanceof Divide);
    }

    boolean endsArm(int step) {
        return Step.kind(step) == Step.CONTROL && (item(step) instanceof Close || item(step) instanceof Divide);
    }

    /** Whether the next step is never reached from this one. */
    boolean terminates(int step) {
        if (Step.kind(step) != Step.CONTROL || startsArm(step) || endsArm(step)) {
            return false;
        }
        return item(step) instanceof Branch branch
                ? branch.opcode() == Opcode.BR
                : resultCount(step) == 0 && !(item(step) instanceof Hint);
    }

    private void addItem(int index) {
        Item item = outline.get(index);
        if (item instanceof Steps(int block)) {
            addBlock(block);
        } else if (item instanceof Transfer(int edge)) {
            addTransfer(edge);
        } else if (item instanceof Receive(int block)) {
            addSteps(schedule.entry(block), schedule.settled(block));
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

    private void addSteps(int start, int end) {
        for (int position = start; position < end; position++) {
            statementStart = schedule.startsThrower(position) ? size : statementStart;
            for (Early copy = copies.at(position); copy != null; copy = copy.nextAtPosition) {
                if (copy.clients > 0) {
                    add(Step.of(Step.TEE, copy.web));
                }
            }
            if (schedule.kind(position) != Step.NOTHING) {
                add(schedule.step(position));
            }
        }
    }

    private void addBlock(int block) {
        int exit = schedule.exit(block);
        addSteps(schedule.settled(block), exit);
        statementStart = schedule.startsThrower(exit) ? size : statementStart;
        for (Early copy = copies.at(exit); copy != null; copy = copy.nextAtPosition) {
            if (copy.clients > 0) {
                push(copy.source);
                add(Step.of(Step.COPY, copy.web));
            }
        }
        if (body.opcode(body.last(block)).isTryCall()) {
            add(Step.of(Step.COMPUTE, body.last(block)));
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
        if (schedule.unwinding.hasHandlers()) {
            noteSite(step);
        }
    }

    /** One result can leave a construct on the stack. Several are set in locals first. */
    private void noteSite(int step) {
        int instruction = instruction(step);
        if (instruction != NONE && schedule.unwinding.mayThrow(instruction)) {
            int count = resultCount(step);
            int type = count == 1 ? Typing.of(body, declarations, instruction).results()[0] : ValueType.VOID;
            sites.put(size - 1, new Site(statementStart, size, type));
            unsettledResults = count > 1 ? count : 0;
            thrower = size - 1;
        } else if (unsettledResults > 0 && Step.kind(step) != Step.TEE && --unsettledResults == 0) {
            sites.put(thrower, new Site(site(thrower).start, size, ValueType.VOID));
        }
    }
}
