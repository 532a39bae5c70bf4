package dev.sinter.codec.lower;

import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Branch;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Divide;
import dev.sinter.codec.lower.Outline.Hint;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Leave;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.codec.lower.Outline.Place;
import dev.sinter.codec.lower.Outline.Receive;
import dev.sinter.codec.lower.Outline.Rethrow;
import dev.sinter.codec.lower.Outline.Steps;
import dev.sinter.codec.lower.Outline.Table;
import dev.sinter.codec.lower.Outline.Transfer;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a reducible graph into structured control flow along its dominator tree, after Ramsey's "Beyond Relooper".
 *
 * <p>Each piece of code knows its <em>sequel</em>: the block that control reaches by running off its end. An edge to
 * the sequel needs no branch, an {@code if} that ends at the sequel serves as its label, and a {@code block} is written
 * only if something still branches to it.
 */
final class Structurer {
    /** The sequel of code that must not run off its end. */
    private static final int NOWHERE = -1;

    /** The sequel of code that returns by running off its end. */
    private static final int EXIT = -2;

    /** Past this much pending work, arms are no longer exchanged to save a byte, lest labels need two. */
    private static final int MAX_DEPTH_FOR_EXCHANGE = 100;

    /** What remains to be written. An explicit stack of these keeps deep nesting off the Java stack. */
    private sealed interface Task {}

    private record WriteTree(int block, int sequel) implements Task {}

    private record WriteEdge(int edge, int sequel) implements Task {}

    private record WriteItem(Item item) implements Task {}

    /** Ends code that must not run off its end, in a construct that has results. */
    private record Seal() implements Task {}

    private record CloseLoop(int header) implements Task {}

    /** Closes an {@code if} or a {@code try} that has been standing in for the label of its sequel. */
    private record CloseIf(int sequel, Label replaced) implements Task {}

    private final Body body;
    private final ControlFlow flow;
    private final Schedule schedule;
    private final Copies copies;
    private final BlockResults results;
    private final Unwinding unwinding;
    private final Nesting nesting;
    private final Outline outline = new Outline();
    private final ArrayDeque<Task> tasks = new ArrayDeque<>();
    private final Label function = new Label(Opcode.RETURN, ValueType.VOID);
    private final Label[] labels;
    private final Label[] loopLabels;

    /** For a block that starts with a value on the stack, the place before which that value is made. */
    private final @Nullable Place[] openings;

    private Structurer(Body body, Schedule schedule, Copies copies, BlockResults results) {
        this.body = body;
        this.flow = body.flow();
        this.schedule = schedule;
        this.copies = copies;
        this.results = results;
        unwinding = schedule.unwinding;
        nesting = new Nesting(body, unwinding);
        labels = new Label[body.blockCount()];
        loopLabels = new Label[body.blockCount()];
        openings = new Place[body.blockCount()];
    }

    static List<Item> structure(Body body, Schedule schedule, Copies copies, BlockResults results) {
        Structurer structurer = new Structurer(body, schedule, copies, results);
        // A construct at the very end would need a type index for several results.
        boolean hasSeveralResults = body.signature().results().length > 1;
        if (hasSeveralResults) {
            structurer.tasks.push(new Seal());
        }
        structurer.tasks.push(new WriteTree(Body.ENTRY, hasSeveralResults ? NOWHERE : EXIT));
        while (!structurer.tasks.isEmpty()) {
            structurer.run(structurer.tasks.pop());
        }
        return structurer.outline.items();
    }

    private void run(Task task) {
        if (task instanceof WriteTree(int block, int sequel)) {
            writeTree(block, sequel);
        } else if (task instanceof WriteEdge(int edge, int sequel)) {
            writeEdge(edge, sequel);
        } else if (task instanceof WriteItem(Item item)) {
            outline.add(item);
        } else if (task instanceof CloseLoop(int header)) {
            outline.add(new Close(loopLabels[header]));
        } else if (task instanceof CloseIf(int sequel, Label replaced)) {
            outline.add(new Close(labels[sequel]));
            labels[sequel] = replaced;
        } else if (outline.endsWithConstruct()) {
            outline.add(new Bare(Opcode.UNREACHABLE));
        }
    }

    /** Writes a block and everything that it dominates. */
    private void writeTree(int block, int outerSequel) {
        closeFinishedLoops(block);
        if (flow.loops().isHeader(block)) {
            loopLabels[block] = new Label(Opcode.LOOP, typeOf(outerSequel));
            outline.add(new Open(loopLabels[block]));
            tasks.push(new CloseLoop(block));
        }
        int sequel = outerSequel;
        for (int next = nesting.lastFollower(block); next != Body.NONE; next = nesting.earlierFollower(next)) {
            sequel =
                    Handlers.isHandler(body, next) ? openForHandler(block, next, sequel) : openFor(block, next, sequel);
        }
        int terminator = body.last(block);
        if (body.opcode(terminator) == Opcode.SWITCH) {
            writeSwitch(block, sequel);
            return;
        }
        Place steps = outline.add(new Steps(block));
        Label caught = unwinding.rethrown(terminator);
        if (body.opcode(terminator).isTryCall()) {
            writeReturnFromCall(block, steps, sequel);
        } else if (caught != null) {
            outline.add(new Rethrow(terminator, caught));
        } else if (body.opcode(terminator) == Opcode.JUMP) {
            writeEdge(body.edge(block, 0), sequel);
        } else if (body.opcode(terminator) == Opcode.BRANCH) {
            writeBranch(block, sequel);
        } else if (body.opcode(terminator) != Opcode.RETURN || sequel != EXIT) {
            outline.add(new Leave(terminator));
        }
    }

    /** Opens the construct after which a block follows its host. Returns the sequel of the code within. */
    private int openFor(int host, int follower, int sequel) {
        labels[follower] = new Label(Opcode.BLOCK, results.type(follower));
        tasks.push(new WriteTree(follower, sequel));
        Place opening = openAround(host, labels[follower]);
        openings[follower] = results.has(follower) ? opening : null;
        return follower;
    }

    private int openForHandler(int host, int handler, int sequel) {
        Label label = unwinding.label(handler);
        if (label.construct == Opcode.BLOCK) {
            tasks.push(new WriteTree(handler, sequel));
            tasks.push(new WriteItem(new Receive(handler)));
            openAround(host, label);
            if (label.type != ValueType.VOID) {
                tasks.push(new Seal());
            }
            return NOWHERE;
        }
        label.type = typeOf(sequel);
        if (sequel >= 0 && !labels[sequel].isNeeded) {
            tasks.push(new CloseIf(sequel, labels[sequel]));
            labels[sequel] = label;
        } else {
            tasks.push(new WriteItem(new Close(label)));
        }
        tasks.push(new WriteTree(handler, sequel));
        tasks.push(new WriteItem(new Receive(handler)));
        tasks.push(new WriteItem(new Divide(label)));
        outline.add(new Open(label));
        openings[host] = null;
        return sequel;
    }

    /** Constructs for the code after a call open before the call, so that its result can wait on the stack. */
    private void writeReturnFromCall(int block, Place steps, int sequel) {
        int edge = body.edge(block, 0);
        if (body.type(body.last(block)) == ValueType.TUPLE) {
            outline.add(new Receive(body.target(edge)));
            if (nesting.isInline(edge)) {
                openings[body.target(edge)] = openings[block] != null ? openings[block] : steps;
            }
        }
        writeEdge(edge, sequel);
    }

    /** Ends the loops that have nothing left but this block's tree, if it lies outside them. */
    private void closeFinishedLoops(int block) {
        while (openings[block] == null
                && tasks.peek() instanceof CloseLoop(int header)
                && !flow.loops().contains(header, block)) {
            loopLabels[header].type = ValueType.VOID;
            run(tasks.pop());
        }
    }

    /** A result on the stack cannot enter a construct, so one around its receiver opens before the result is made. */
    private Place openAround(int block, Label label) {
        tasks.push(new WriteItem(new Close(label)));
        Place opening = openings[block];
        return opening != null ? opening.addBefore(new Open(label)) : outline.add(new Open(label));
    }

    private void writeEdge(int edge, int sequel) {
        if (hasTransfer(edge)) {
            outline.add(new Transfer(edge));
        }
        if (nesting.isInline(edge)) {
            tasks.push(new WriteTree(body.target(edge), sequel));
        } else if (!leadsTo(edge, sequel)) {
            Label target = branchTo(edge);
            outline.add(target == function ? new Bare(Opcode.RETURN) : new Branch(Opcode.BR, target));
        }
    }

    private void writeBranch(int block, int sequel) {
        int taken = body.edge(block, 0);
        int other = body.edge(block, 1);
        if (!isBare(taken) && !isBare(other)) {
            writeArms(block, sequel);
            return;
        }
        if (!isBare(taken) || (isBare(other) && cheapness(other, sequel) < cheapness(taken, sequel))) {
            taken = other;
            other = body.edge(block, 0);
        }
        if (sequel >= 0 && leadsTo(taken, sequel) && !labels[sequel].isNeeded) {
            openIfBefore(sequel, other);
        } else {
            testFor(taken);
            outline.add(new Branch(Opcode.BR_IF, branchTo(taken)));
        }
        tasks.push(new WriteEdge(other, sequel));
    }

    /** How many bytes less than a {@code br} a bare edge takes when it comes unconditionally after the other. */
    private int cheapness(int edge, int sequel) {
        return leadsTo(edge, sequel) ? 2 : nesting.isExit(body.target(edge)) ? 1 : 0;
    }

    /** Writes a branch with code on both sides. An arm that never gets to the sequel needs no {@code else} after it. */
    private void writeArms(int block, int sequel) {
        int first = body.edge(block, 0);
        int second = body.edge(block, 1);
        boolean firstContinues = continuesTo(first, sequel);
        boolean secondContinues = continuesTo(second, sequel);
        if (firstContinues != secondContinues ? firstContinues : prefersSecondArm(block)) {
            first = second;
            second = body.edge(block, 0);
        }
        if (firstContinues && secondContinues) {
            openIfBefore(sequel, first);
            tasks.push(new WriteEdge(second, sequel));
            tasks.push(new WriteItem(new Divide(labels[sequel])));
            tasks.push(new WriteEdge(first, sequel));
        } else {
            tasks.push(new WriteEdge(second, sequel));
            tasks.push(new WriteItem(new Close(openIf(first, ValueType.VOID))));
            tasks.push(new WriteEdge(first, NOWHERE));
        }
    }

    /** Arms keep the order of their blocks, which is the front end's idea of a good one, unless that costs a byte. */
    private boolean prefersSecondArm(int block) {
        if (!schedule.canNegateCondition(block) && tasks.size() < MAX_DEPTH_FOR_EXCHANGE) {
            return false;
        }
        return armRank(body.edge(block, 1)) < armRank(body.edge(block, 0));
    }

    private int armRank(int edge) {
        return nesting.isInline(edge) ? flow.rank(body.target(edge)) : 0;
    }

    private Label openIf(int edge, int type) {
        testFor(edge);
        Label label = new Label(Opcode.IF, type);
        outline.add(new Open(label));
        return label;
    }

    private void openIfBefore(int sequel, int edge) {
        tasks.push(new CloseIf(sequel, labels[sequel]));
        labels[sequel] = openIf(edge, typeOf(sequel));
    }

    /** Makes the condition on the stack true just when this edge is to be taken. */
    private void testFor(int edge) {
        int block = body.source(edge);
        if (edge != body.edge(block, 0) && schedule.canNegateCondition(block)) {
            schedule.negateCondition(block);
        } else if (edge != body.edge(block, 0)) {
            outline.add(new Bare(Opcode.I32_EQZ));
        }
        if (body.isLikely(body.edge(block, 0)) != body.isLikely(body.edge(block, 1))) {
            outline.add(new Hint(body.isLikely(edge)));
        }
    }

    /** An edge with a transfer gets a block of its own, just around the {@code br_table}. */
    private void writeSwitch(int block, int outerSequel) {
        Label[] successors = new Label[body.successorCount(block)];
        int sequel = outerSequel;
        for (int i = successors.length - 1; i >= 0; i--) {
            int edge = body.edge(block, i);
            if (hasTransfer(edge)) {
                successors[i] = new Label(Opcode.BLOCK, ValueType.VOID);
                successors[i].isNeeded = true;
                tasks.push(new WriteEdge(edge, sequel));
                openAround(block, successors[i]);
                sequel = NOWHERE;
            } else {
                successors[i] = branchTo(edge);
            }
        }
        int terminator = body.last(block);
        Label[] targets = new Label[body.caseCount(terminator)];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = successors[body.caseSuccessor(terminator, i)];
        }
        outline.add(new Steps(block));
        outline.add(new Table(targets));
    }

    private Label branchTo(int edge) {
        int target = body.target(edge);
        Label label = nesting.isExit(target) ? function : flow.isRetreating(edge) ? loopLabels[target] : labels[target];
        label.isNeeded = true;
        return label;
    }

    private boolean hasTransfer(int edge) {
        return results.has(body.target(edge)) || copies.hasAnyOnEdge(edge);
    }

    /** Whether the edge is nothing but a branch to a label. */
    private boolean isBare(int edge) {
        return !nesting.isInline(edge) && !hasTransfer(edge);
    }

    private boolean leadsTo(int edge, int sequel) {
        return nesting.isExit(body.target(edge)) ? sequel == EXIT : body.target(edge) == sequel;
    }

    /** Whether the edge, or code written in its place, can get to the sequel. A return is as short as an else. */
    private boolean continuesTo(int edge, int sequel) {
        return sequel >= 0
                && (nesting.isInline(edge) ? nesting.hasEdge(body.target(edge), sequel) : leadsTo(edge, sequel));
    }

    /** The type of the value that code leaves for its sequel. */
    private int typeOf(int sequel) {
        int[] returned = body.signature().results();
        if (sequel == EXIT && returned.length == 1) {
            return returned[0];
        }
        return sequel < 0 ? ValueType.VOID : results.type(sequel);
    }
}
