package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns structured control flow into blocks and edges. Blocks are numbered in the order of the code, and dead code makes none. */
final class Constructs {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Operations stack;
    private final OpenBlocks open;
    private final LocalValues variables;
    private final boolean foldsBranches;
    private final List<Frame> frames = new ArrayList<>();

    /** For an edge that waits for its label's block, the next that waits for the same. */
    private int[] exits = new int[16];

    /** The block being filled, or NONE in dead code. */
    int block = Body.ENTRY;

    Constructs(Body body, Operations stack, OpenBlocks open, LocalValues variables, boolean foldsBranches) {
        this.body = body;
        this.stack = stack;
        this.open = open;
        this.variables = variables;
        this.foldsBranches = foldsBranches;
    }

    Frame label(int depth) {
        return frames.get(frames.size() - 1 - depth);
    }

    /** Takes the innermost frame off the labels. The caller must {@link #close} it. */
    Frame pop() {
        return frames.removeLast();
    }

    Frame openBlock(FunctionType type) {
        return open(type, type.results());
    }

    private Frame open(FunctionType type, int[] labelTypes) {
        Frame frame = new Frame(stack.height() - type.parameters().length, frames.isEmpty() ? null : label(0).guard);
        frame.labelArity = labelTypes.length;
        for (int i = 0; i < labelTypes.length; i++) {
            frame.firstVariable = variables.declare(labelTypes[i]) - i;
        }
        frames.add(frame);
        return frame;
    }

    /** Starts a block. All the edges that will lead forwards to it exist, and this is the source of the first. */
    void enter(int next, int firstPredecessor) {
        block = next;
        open.enter(next, firstPredecessor);
    }

    /** Starts a block that one edge leads to. */
    void follow(int edge) {
        enter(body.addBlock(), body.source(edge));
        body.redirect(edge, block);
    }

    void openLoop(FunctionType type) {
        int predecessor = block;
        Frame frame = open(type, type.parameters());
        frame.loopHeader = body.addBlock();
        frame.outerLoop = variables.loop();
        jump(frame);
        enter(frame.loopHeader, predecessor);
        variables.setLoop(block);
        receive(frame);
    }

    /** Whether the condition or selector on top of the stack is a constant that is to be folded. */
    private boolean isDecided() {
        return foldsBranches && body.opcode(stack.peek(0)) == Opcode.I32_CONST;
    }

    void openIf(FunctionType type) {
        boolean isDecided = isDecided();
        int condition = stack.pop();
        Frame frame = openBlock(type);
        if (isDecided && body.immediate(condition) != 0) {
            return;
        }
        frame.elseValues = stack.top(type.parameters().length);
        if (isDecided) {
            frame.elseEdge = body.addEdge(block, NONE);
            terminate(Opcode.JUMP, 0);
            return;
        }
        stack.push(condition);
        stack.append(block, Opcode.BRANCH, ValueType.VOID, 1, 0, 0);
        int then = body.addEdge(block, NONE);
        frame.elseEdge = body.addEdge(block, NONE);
        follow(then);
    }

    void startElse(Frame frame) {
        leave(frame);
        if (frame.elseEdge == NONE) {
            return;
        }
        follow(frame.elseEdge);
        frame.elseEdge = NONE;
        stack.truncate(frame.height);
        for (int value : frame.elseValues) {
            stack.push(value);
        }
    }

    /** Ends one part of a construct, if the code gets there. */
    void leave(Frame frame) {
        if (block != NONE) {
            jump(frame);
        }
    }

    void close(Frame frame) {
        if (frame.loopHeader != NONE) {
            variables.setLoop(frame.outerLoop);
        } else if (frame.elseEdge != NONE && frame.labelArity == 0) {
            addExit(frame, frame.elseEdge);
        } else if (frame.elseEdge != NONE) {
            startElse(frame);
        }
        if (frame.firstExit == NONE) {
            return;
        }
        leave(frame);
        int merge = body.addBlock();
        int firstPredecessor = merge;
        for (int edge = frame.firstExit; edge != NONE; edge = exits[edge]) {
            body.redirect(edge, merge);
            firstPredecessor = Math.min(firstPredecessor, body.source(edge));
        }
        enter(merge, firstPredecessor);
        receive(frame);
    }

    private void addExit(Frame frame, int edge) {
        if (edge >= exits.length) {
            exits = Arrays.copyOf(exits, 2 * edge);
        }
        exits[edge] = frame.firstExit;
        frame.firstExit = edge;
    }

    /** Takes the values that arrive at a label. */
    private void receive(Frame frame) {
        stack.truncate(frame.height);
        for (int i = 0; i < frame.labelArity; i++) {
            stack.push(variables.read(block, frame.firstVariable + i));
        }
    }

    /** Adds an edge from the current block to a label, which receives the values on top of the stack. */
    private void addEdgeTo(Frame frame) {
        for (int i = 0; i < frame.labelArity; i++) {
            variables.write(block, frame.firstVariable + i, stack.peek(frame.labelArity - 1 - i));
        }
        int edge = body.addEdge(block, frame.loopHeader);
        if (frame.loopHeader == NONE) {
            addExit(frame, edge);
        }
    }

    void jump(Frame frame) {
        addEdgeTo(frame);
        terminate(Opcode.JUMP, 0);
    }

    void branch(Frame frame) {
        if (isDecided()) {
            if (body.immediate(stack.pop()) != 0) {
                jump(frame);
            }
            return;
        }
        stack.append(block, Opcode.BRANCH, ValueType.VOID, 1, 0, 0);
        addEdgeTo(frame);
        follow(body.addEdge(block, NONE));
    }

    void dispatch(IntArrayList labels) {
        if (isDecided()) {
            long chosen = Integer.toUnsignedLong((int) body.immediate(stack.pop()));
            jump(label(labels.getInt((int) Math.min(chosen, labels.size() - 1L))));
            return;
        }
        int selector = stack.pop();
        int[] cases = new int[labels.size()];
        for (int i = 0; i < cases.length; i++) {
            Frame frame = label(labels.getInt(i));
            if (frame.switchBlock != block) {
                frame.switchBlock = block;
                frame.switchSuccessor = body.successorCount(block);
                addEdgeTo(frame);
            }
            cases[i] = frame.switchSuccessor;
        }
        body.append(block, body.createSwitch(selector, cases));
        block = NONE;
    }

    void terminate(Opcode opcode, int operandCount) {
        stack.append(block, opcode, ValueType.VOID, operandCount, 0, 0);
        block = NONE;
    }
}
