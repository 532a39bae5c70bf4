package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.R10;
import static dev.sinter.x64.machine.Registers.R11;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RSP;

import dev.sinter.ir.eval.Trap;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.FlowGraph;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.List;

/** Writes what gives one function its shape: the frame, the jumps between blocks, and the ways to traps. */
final class FunctionWriter {
    /** A frame up to this size is not counted against the limit, and comes out of {@link Context#STACK_SLACK}. */
    private static final int SMALL_FRAME = 1024;

    private static final int FUNCTION_ALIGNMENT = 16;
    private static final long STACK_LIMIT = Operand.at(Registers.INSTANCE, Context.STACK_LIMIT);
    private static final int STACK_EXHAUSTED = Status.of(Trap.Kind.STACK_EXHAUSTED);

    /** Code after the function's blocks, which calls a trap's stub. Each test has its own, so that its line is known. */
    private record TrapSite(int label, int status, long location, int frameSize) {}

    private final AllocatedFunction function;
    private final MachineFunction code;
    private final boolean favoursSize;
    private final int frameSize;
    private final FlowGraph graph;
    private final BlockLayout layout;

    /** A block's label is its number. */
    private final Assembler assembler;

    private final Encoder encoder;
    private final InstructionWriter instructions;
    private final InsertionWriter insertions;
    private final List<TrapSite> trapSites = new ArrayList<>();

    FunctionWriter(AllocatedFunction function, Level level) {
        this.function = function;
        code = function.code();
        favoursSize = level.favoursSize();
        frameSize = Long.BYTES * Integer.bitCount(function.savedRegisters()) + function.spillBytes();
        graph = new FlowGraph(code);
        layout = new BlockLayout(graph);
        assembler = new Assembler(code.blockCount());
        encoder = assembler.encoder();
        instructions = new InstructionWriter(code, assembler);
        insertions = new InsertionWriter(assembler, function.savedRegisters());
    }

    FunctionCode write() {
        checkStack();
        assembler.pushAll(function.savedRegisters());
        moveStackPointer(Instruction.SUB_IMMEDIATE, function.spillBytes());
        writeBlocks();
        for (TrapSite site : trapSites) {
            assembler.bind(site.label());
            assembler.setFrameSize(site.frameSize());
            assembler.setLocation(site.location());
            encoder.encodeRelative(Encodings.CALL, Routines.trapSymbol(site.status()));
        }
        insertions.writeDetours();
        long[] constants = new long[2 * code.constantCount()];
        for (int half = 0; half < constants.length; half++) {
            constants[half] = code.constant(half / 2, half % 2);
        }
        return assembler.finish(favoursSize ? 1 : FUNCTION_ALIGNMENT, function.savedRegisters(), constants);
    }

    // The frame.

    private void checkStack() {
        if (frameSize > SMALL_FRAME) {
            encoder.encode(Instruction.LEA, 8, RAX, Operand.at(RSP, -frameSize));
            encoder.encode(Instruction.CMP, 8, RAX, STACK_LIMIT);
        } else if (isLeaf()) {
            return;
        } else {
            encoder.encode(Instruction.CMP, 8, RSP, STACK_LIMIT);
        }
        assembler.jump(Condition.B, addTrapSite(STACK_EXHAUSTED, Provenance.UNKNOWN, 0));
    }

    /** Tail calls count as calls: they take no stack, but a host must be able to interrupt a cycle of them. */
    private boolean isLeaf() {
        for (int at = 0; at < code.count(); at++) {
            Instruction instruction = code.instruction(at);
            if (instruction.has(Trait.CALLS)
                    || instruction == Instruction.TAIL_CALL
                    || instruction == Instruction.TAIL_CALL_INDIRECT) {
                return false;
            }
        }
        return true;
    }

    private void leaveFrame() {
        moveStackPointer(Instruction.ADD_IMMEDIATE, function.spillBytes());
        assembler.popAll(function.savedRegisters());
    }

    private void moveStackPointer(Instruction instruction, int bytes) {
        if (bytes != 0) {
            encoder.encodeImmediate(instruction, 8, RSP, bytes);
            assembler.growFrame(instruction == Instruction.SUB_IMMEDIATE ? bytes : -bytes);
        }
    }

    // Blocks.

    private void writeBlocks() {
        int[] order = layout.order();
        int loopEnd = NONE;
        int loopEndLabel = NONE;
        for (int position = 0; position < order.length; position++) {
            int block = order[position];
            assembler.setFrameSize(frameSize);
            if (!favoursSize && layout.endOfHotLoop(position) != NONE) {
                loopEnd = layout.endOfHotLoop(position);
                loopEndLabel = assembler.newLabel();
                assembler.alignLoop(loopEndLabel);
            }
            assembler.bind(block);
            int terminator = code.end(block) - 1;
            for (int at = code.start(block); at < terminator; at++) {
                writeInstruction(at);
            }
            writeTerminator(block, terminator, position + 1 < order.length ? order[position + 1] : NONE);
            if (position == loopEnd) {
                assembler.bind(loopEndLabel);
            }
        }
    }

    private void writeInstruction(int at) {
        switch (code.instruction(at)) {
            case TRAP_IF -> assembler.jump(code.condition(at), trapLabel((int) code.immediate(at), at));
            case POLL -> {
                encoder.encode(Instruction.CMP, 8, RSP, STACK_LIMIT);
                assembler.jump(Condition.B, trapLabel(STACK_EXHAUSTED, at));
            }
            case INSERTED -> {
                Insertion.Group group = function.insertions().get((int) code.immediate(at));
                assembler.setLocation(code.location(at));
                insertions.write(group.insertions(), group.live());
            }
            default -> {
                assembler.setLocation(code.location(at));
                instructions.write(at);
            }
        }
    }

    private void writeTerminator(int block, int at, int next) {
        int[] successors = graph.successors(block);
        switch (code.instruction(at)) {
            case JUMP -> goTo(successors[0], next);
            case BRANCH -> branch(block, code.condition(at), next);
            case SWITCH -> dispatch(code.jumpTable((int) code.immediate(at)), successors);
            case TRY_CALL, TRY_CALL_INDIRECT -> {
                writeInstruction(at);
                assembler.addLanding(successors[1]);
                goTo(successors[0], next);
            }
            case RETURN -> leaveAndReturn();
            case TAIL_CALL -> {
                leaveFrame();
                encoder.encodeRelative(Encodings.JMP, (int) code.immediate(at));
            }
            case TAIL_CALL_INDIRECT -> {
                leaveFrame();
                encoder.encode(Encodings.JMP_INDIRECT, 8, NONE, R11);
            }
            case TRAP -> {
                assembler.setLocation(code.location(at));
                encoder.encodeRelative(Encodings.CALL, Routines.trapSymbol((int) code.immediate(at)));
            }
            default -> throw new IllegalStateException("a block ends in " + code.instruction(at));
        }
    }

    private void leaveAndReturn() {
        leaveFrame();
        encoder.encodeBare(Encodings.RET, 8);
    }

    private void goTo(int target, int next) {
        if (target == next) {
            return;
        }
        boolean copiesReturn = frameSize == 0 || !(favoursSize || graph.isCold(target));
        if (copiesReturn && graph.onlyDoes(target, Instruction.RETURN)) {
            leaveAndReturn();
        } else if (copiesReturn && returnsAfterSled(target)) {
            writeInstruction(code.start(target));
            leaveAndReturn();
        } else {
            assembler.jump(target);
        }
    }

    /** An idle probe should not cost a jump as well. */
    private boolean returnsAfterSled(int block) {
        int first = code.start(block);
        if (code.instruction(first) != Instruction.INSERTED || code.instruction(first + 1) != Instruction.RETURN) {
            return false;
        }
        List<Insertion> inserted =
                function.insertions().get((int) code.immediate(first)).insertions();
        return inserted.size() == 1 && inserted.getFirst() instanceof Insertion.Sled;
    }

    private void branch(int block, Condition condition, int next) {
        int[] successors = graph.successors(block);
        int taken = successors[0] == next || (successors[1] != next && graph.likelierSide(block) == 1) ? 1 : 0;
        if (successors[0] != successors[1]) {
            assembler.jump(taken == 0 ? condition : condition.negated(), successors[taken]);
        }
        goTo(successors[1 - taken], next);
    }

    private void dispatch(int[] cases, int[] successors) {
        int[] labels = new int[cases.length];
        for (int i = 0; i < cases.length; i++) {
            labels[i] = successors[cases[i]];
        }
        encoder.encode(Instruction.LEA, 8, R11, assembler.addTable(labels));
        encoder.encode(Instruction.MOVSXD, 8, R10, Operand.at(R11, R10, 2, 0));
        encoder.encode(Instruction.ADD, 8, R10, R11);
        encoder.encode(Encodings.JMP_INDIRECT, 8, NONE, R10);
    }

    // Traps.

    private int trapLabel(int status, int at) {
        return addTrapSite(status, code.location(at), frameSize);
    }

    private int addTrapSite(int status, long location, int frameBytes) {
        int label = assembler.newLabel();
        trapSites.add(new TrapSite(label, status, location, frameBytes));
        return label;
    }
}
