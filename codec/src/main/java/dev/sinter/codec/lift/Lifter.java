package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Inlining;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the SSA form of a valid function in one pass over its code. Locals, and the values that branches carry to
 * labels, become {@link LocalValues}. Blocks are numbered in the order of the code, and dead code makes none.
 *
 * <p>Given a {@link Rewriter}, it hands over each operation as it comes, and a branch on what turns out to be a
 * constant makes the code on its other side dead.
 */
public final class Lifter {
    private static final int NONE = Body.NONE;

    /** An open {@code block}, {@code loop} or {@code if}, or the function itself. */
    private static final class Frame {
        /** The height of the operand stack below the frame's parameters. */
        final int height;

        /** The label's values travel in consecutive variables from this one. */
        int firstVariable;

        int labelArity;
        int loopHeader = NONE;
        int outerLoop;

        /** Edges to the frame's end, which has no block until the code gets there: a list in {@link #exits}. */
        int firstExit = NONE;

        /** For an {@code if} until its {@code else}: the edge taken on zero, and the parameters' values. */
        int elseEdge = NONE;

        int[] elseValues = IntArrays.EMPTY_ARRAY;

        /** The latest switch that has an edge to this label, by its block, and that edge's position. */
        int switchBlock = NONE;

        int switchSuccessor;

        Frame(int height) {
            this.height = height;
        }
    }

    private final Declarations declarations;
    private final Body body;
    private final InstructionReader in;
    private final Operations stack;
    private final OpenBlocks open = new OpenBlocks();
    private final LocalValues variables;
    private final @Nullable Rewriter rewriter;
    private final List<Frame> frames = new ArrayList<>();
    private final IntArrayList slots = new IntArrayList();

    /** For an edge that waits for its label's block, the next that waits for the same. */
    private int[] exits = new int[16];

    /** The block being filled, or NONE in dead code. */
    private int block = Body.ENTRY;

    /** How many constructs have been opened, and not closed, within dead code. */
    private int deadDepth;

    private final Inlining inlining;
    private final int start;

    /** The next of the stretches that came from inlined calls. */
    private int stretch;

    private Lifter(Declarations declarations, FunctionType signature, Code code, Rewriter.@Nullable Factory rewriters) {
        int expectedValues = code.bytes().length() / 3;
        this.declarations = declarations;
        this.body = new Body(signature, expectedValues);
        this.in = new InstructionReader(code);
        this.rewriter = rewriters == null ? null : rewriters.open(body, open, expectedValues);
        this.stack = new Operations(declarations, body, in, code.relocations(), rewriter);
        this.variables = new LocalValues(body, open);
        this.inlining = code.inlining();
        this.start = code.bytes().start();
        body.inlinedCalls().addAll(inlining.calls());
    }

    /** The function in SSA form, or null if it uses something beyond the form. */
    public static @Nullable Body lift(
            Declarations declarations, FunctionType signature, Code code, Rewriter.@Nullable Factory rewriters) {
        Lifter lifter = new Lifter(declarations, signature, code, rewriters);
        return lifter.run() ? lifter.body : null;
    }

    private boolean run() {
        FunctionType signature = body.signature();
        int[] locals = in.readLocals(signature.parameters());
        if (!Coverage.includes(locals) || !Coverage.includes(signature)) {
            return false;
        }
        for (int type : locals) {
            variables.declare(type);
        }
        for (int i = 0; i < signature.parameters().length; i++) {
            variables.write(block, i, body.parameter(block, i));
        }
        open(new FunctionType(IntArrays.EMPTY_ARRAY, signature.results()), signature.results());
        while (in.hasMore()) {
            if (!translateNext()) {
                return false;
            }
        }
        if (block != NONE) {
            terminate(Opcode.RETURN, signature.results().length);
        }
        variables.finish();
        return true;
    }

    private boolean translateNext() {
        Opcode opcode = in.next();
        if (!Coverage.includes(opcode)) {
            return false;
        }
        if (stretch < inlining.offsets().length && inlining.offsets()[stretch] == in.offset() - start) {
            body.setCurrentLocation(inlining.locations()[stretch++]);
        }
        if (block == NONE && skipsDeadCode(opcode)) {
            return true;
        }
        switch (opcode) {
            case LOCAL_GET -> stack.push(variables.read(block, in.index()));
            case LOCAL_SET -> writeLocal(stack.pop());
            case LOCAL_TEE -> writeLocal(stack.peek(0));
            case NOP -> {}
            case STACK_SLOT -> slots.add(stack.append(block, opcode, addressType(), 0, in.bits(), in.alignment()));
            case STACK_ADDRESS -> stack.push(slots.getInt(in.index()));
            case STACK_BEGIN, STACK_END -> stack.append(block, opcode, ValueType.VOID, 1, 0, 0);
            case DROP -> stack.pop();
            case SELECT, SELECT_TYPED -> stack.compute(block, Opcode.SELECT, body.type(stack.peek(1)), 3, 0, 0);
            case REF_IS_NULL -> stack.compute(block, opcode, ValueType.I32, 1, 0, 0);
            case BLOCK, LOOP, IF -> {
                return openConstruct(opcode);
            }
            case ELSE -> startElse(label(0));
            case END -> close(frames.removeLast());
            case BR -> jump(label(in.index()));
            case BR_IF -> branch(label(in.index()));
            case BR_TABLE -> dispatch(in.list());
            case RETURN -> terminate(opcode, body.signature().results().length);
            case UNREACHABLE -> terminate(opcode, 0);
            default -> {
                boolean covered = stack.translate(block, opcode);
                block = opcode.has(Traits.TERMINATES) ? NONE : block;
                return covered;
            }
        }
        return true;
    }

    private int addressType() {
        return declarations.memoryType(0).limits().addressType();
    }

    private void writeLocal(int value) {
        variables.write(block, in.index(), value);
        if (rewriter != null) {
            rewriter.share(value);
        }
    }

    /** Only the {@code else} or {@code end} of a live construct matters in dead code. */
    private boolean skipsDeadCode(Opcode opcode) {
        if (opcode == Opcode.ELSE || opcode == Opcode.END) {
            if (deadDepth == 0) {
                return false;
            }
            deadDepth -= opcode == Opcode.END ? 1 : 0;
        } else if (opcode.immediate() == Immediate.BLOCK_TYPE) {
            deadDepth++;
        }
        return true;
    }

    private Frame label(int depth) {
        return frames.get(frames.size() - 1 - depth);
    }

    private boolean openConstruct(Opcode opcode) {
        FunctionType type = in.blockType(declarations);
        switch (opcode) {
            case LOOP -> openLoop(type);
            case IF -> openIf(type);
            default -> open(type, type.results());
        }
        return Coverage.includes(type);
    }

    private Frame open(FunctionType type, int[] labelTypes) {
        Frame frame = new Frame(stack.height() - type.parameters().length);
        frame.labelArity = labelTypes.length;
        for (int i = 0; i < labelTypes.length; i++) {
            frame.firstVariable = variables.declare(labelTypes[i]) - i;
        }
        frames.add(frame);
        return frame;
    }

    /** Starts a block. All the edges that will lead forwards to it exist, and this is the source of the first. */
    private void enter(int next, int firstPredecessor) {
        block = next;
        open.enter(next, firstPredecessor);
    }

    private void openLoop(FunctionType type) {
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
        return rewriter != null && body.opcode(stack.peek(0)) == Opcode.I32_CONST;
    }

    private void openIf(FunctionType type) {
        boolean isDecided = isDecided();
        int condition = stack.pop();
        Frame frame = open(type, type.results());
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
        int then = body.addBlock();
        body.addEdge(block, then);
        frame.elseEdge = body.addEdge(block, NONE);
        enter(then, block);
    }

    private void startElse(Frame frame) {
        if (block != NONE) {
            jump(frame);
        }
        if (frame.elseEdge == NONE) {
            return;
        }
        enter(body.addBlock(), body.source(frame.elseEdge));
        body.redirect(frame.elseEdge, block);
        frame.elseEdge = NONE;
        stack.truncate(frame.height);
        for (int value : frame.elseValues) {
            stack.push(value);
        }
    }

    private void close(Frame frame) {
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
        if (block != NONE) {
            jump(frame);
        }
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

    private void jump(Frame frame) {
        addEdgeTo(frame);
        terminate(Opcode.JUMP, 0);
    }

    private void branch(Frame frame) {
        if (isDecided()) {
            if (body.immediate(stack.pop()) != 0) {
                jump(frame);
            }
            return;
        }
        stack.append(block, Opcode.BRANCH, ValueType.VOID, 1, 0, 0);
        addEdgeTo(frame);
        int next = body.addBlock();
        body.addEdge(block, next);
        enter(next, block);
    }

    private void dispatch(IntArrayList labels) {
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

    private void terminate(Opcode opcode, int operandCount) {
        stack.append(block, opcode, ValueType.VOID, operandCount, 0, 0);
        block = NONE;
    }
}
