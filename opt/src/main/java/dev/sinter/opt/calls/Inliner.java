package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies callees into a body. Each call's block is split, and the callee's returns jump to the second half; the jumps
 * that this leaves are for flow clean-up.
 */
final class Inliner {
    private static final int NONE = Body.NONE;

    private final Plan plan;
    private final Body host;
    private final IntFunction<Body> bodies;
    private final Substitution results;
    private final Budget budget;

    /** The host's calls that are yet to be inlined. The last of a block goes first, so no instruction moves twice. */
    private final IntArrayList pending = new IntArrayList();

    // The callee being copied, and the host's counterparts of its values and blocks.
    private Body callee;
    private @Nullable InlinedLocations locations;
    private int[] values = IntArrays.EMPTY_ARRAY;
    private int[] blocks = IntArrays.EMPTY_ARRAY;

    /** The copy of each call, whose value may be a {@code result} of it. */
    private int[] calls = IntArrays.EMPTY_ARRAY;

    /** The exceptional edges that the inlined call had, and that whatever may throw in the callee inherits. */
    private int[] handlerEdges = IntArrays.EMPTY_ARRAY;

    /** The host's block that is being filled. */
    private int current;

    private Inliner(Plan plan, Body host, IntFunction<Body> bodies) {
        this.plan = plan;
        this.host = host;
        this.bodies = bodies;
        this.results = new Substitution(host);
        this.budget = new Budget(host);
        this.callee = host;
    }

    /** Inlines the calls that the plan names in a freshly lifted body. {@code bodies} gives others, to be read only. */
    static void run(Plan plan, int function, Body body, IntFunction<Body> bodies) {
        Inliner inliner = new Inliner(plan, body, bodies);
        for (CallSite call : plan.inlined.get(function)) {
            inliner.pending.push(call.instruction());
        }
        while (!inliner.pending.isEmpty()) {
            inliner.inline(inliner.pending.popInt());
        }
        inliner.results.apply();
    }

    private void inline(int call) {
        int function = (int) host.immediate(call);
        callee = bodies.apply(function);
        values = IntArrays.grow(values, callee.valueCount(), 0);
        blocks = IntArrays.grow(blocks, callee.blockCount(), 0);
        locations = InlinedLocations.ifWanted(plan, host, call, callee);
        int origin = host.block(call);
        calls = IntArrays.grow(calls, callee.valueCount(), 0);
        handlerEdges = IntArrays.EMPTY_ARRAY;
        if (host.opcode(call).isTryCall()) {
            handlerEdges = Arrays.copyOfRange(Edits.edgesOf(host, origin), 1, host.successorCount(origin));
            Handlers.unguard(host, call, plan.survey.program(), results);
        }
        for (int block = 0; block < callee.blockCount(); block++) {
            if (callee.flow().rank(block) != NONE) {
                blocks[block] = block == Body.ENTRY ? origin : addBlockLike(block);
            }
        }
        for (int i = 0; i < host.operandCount(call); i++) {
            values[callee.parameter(Body.ENTRY, i)] = host.operand(call, i);
        }
        int continuation = host.opcode(call) == Opcode.CALL ? splitAfter(call) : NONE;
        adoptSlots(call, continuation);
        host.remove(call);
        for (int block : callee.flow().order()) {
            copyBlock(block, continuation);
        }
        for (CallSite inner : plan.inlined.get(function)) {
            pending.push(calls[inner.instruction()]);
        }
    }

    /** The callee's slots become the host's, and live no longer than the call did. */
    private void adoptSlots(int call, int continuation) {
        IntArrayList slots = StackSlots.of(callee);
        if (slots.isEmpty()) {
            return;
        }
        BitSet isBegun = StackSlots.begun(callee);
        host.setCurrentLocation(host.location(call));
        for (int slot : slots) {
            int copy = host.create(Opcode.STACK_SLOT, callee.type(slot), 0, callee.immediate(slot), callee.extra(slot));
            host.insertBefore(host.first(Body.ENTRY), copy);
            values[slot] = copy;
            if (!isBegun.get(slot)) {
                host.insertBefore(call, StackSlots.marker(host, Opcode.STACK_BEGIN, copy));
            }
            if (continuation != NONE) {
                host.insertBefore(host.first(continuation), StackSlots.marker(host, Opcode.STACK_END, copy));
            }
        }
    }

    private int addBlockLike(int block) {
        int copy = host.addBlock();
        for (int i = 0; i < callee.parameterCount(block); i++) {
            values[callee.parameter(block, i)] = host.addParameter(copy, callee.type(callee.parameter(block, i)));
        }
        return copy;
    }

    /** Moves what follows a call to a new block, whose parameters stand for the call's results. */
    private int splitAfter(int call) {
        int block = host.block(call);
        int continuation = host.addBlock();
        for (int type : callee.signature().results()) {
            host.addParameter(continuation, type);
        }
        if (host.parameterCount(continuation) == 1) {
            results.replace(call, host.parameter(continuation, 0));
        }
        for (int next = host.next(call); next != NONE; next = host.next(call)) {
            host.remove(next);
            if (host.opcode(next) == Opcode.RESULT && host.operand(next, 0) == call) {
                results.replace(next, host.parameter(continuation, (int) host.immediate(next)));
            } else {
                host.append(continuation, next);
            }
        }
        for (int i = 0; i < host.successorCount(block); i++) {
            host.attachEdge(continuation, host.edge(block, i));
        }
        host.detachEdges(block);
        return continuation;
    }

    /** Without a continuation the callee was tail-called, and its ways out are the host's. */
    private void copyBlock(int block, int continuation) {
        current = blocks[block];
        for (int value = callee.first(block); value != NONE; value = callee.next(value)) {
            locate(callee.location(value));
            Opcode opcode = callee.opcode(value);
            if (continuation != NONE && opcode == Opcode.RETURN) {
                int edge = Edits.appendJump(host, current, continuation);
                for (int i = 0; i < callee.operandCount(value); i++) {
                    host.addArgument(edge, values[callee.operand(value, i)]);
                }
            } else if (continuation != NONE && opcode.isTailCall()) {
                callAndJump(value, continuation);
            } else if (opcode.isCall() && !opcode.has(Traits.TERMINATES)) {
                copyCall(value);
            } else if (opcode != Opcode.STACK_SLOT) {
                copyInstruction(value, opcode, callee.type(value));
            }
        }
        for (int successor = 0; successor < callee.successorCount(block); successor++) {
            int edge = callee.edge(block, successor);
            int edgeCopy = host.addEdge(current, blocks[callee.target(edge)]);
            host.setLikely(edgeCopy, callee.isLikely(edge));
            for (int i = 0; i < callee.argumentCount(edge); i++) {
                host.addArgument(edgeCopy, values[callee.argument(edge, i)]);
            }
        }
        Opcode terminator = callee.opcode(callee.last(block));
        if ((terminator.isTryCall() || terminator.isThrow()) && !Handlers.catchAll(callee, block)) {
            addHandlerEdges();
        }
    }

    private void addHandlerEdges() {
        budget.spend((long) Handlers.STEPS_PER_EDGE * handlerEdges.length);
        for (int edge : handlerEdges) {
            Edits.copyEdge(host, current, edge);
        }
    }

    /** Copies any call as one that goes on afterwards, and returns the types of its results. Several are not picked yet. */
    private int[] copyCall(int call) {
        int[] types = Typing.of(callee, plan.survey.program(), call).results();
        Opcode plain = Objects.requireNonNull(callee.opcode(call).asPlainCall());
        if (handlerEdges.length == 0 || !plan.survey.effects().mayThrow(callee, call)) {
            copyInstruction(call, plain, Typing.resultType(types));
            return types;
        }
        int copy = copyInstruction(call, plain.asTryCall(), Typing.resultType(plain.asTryCall(), types));
        int next = host.addBlock();
        host.addEdge(current, next);
        addHandlerEdges();
        current = next;
        if (types.length == 1) {
            values[call] = Handlers.pickResults(host, next, copy, types)[0];
        }
        return types;
    }

    private void locate(long locationInCallee) {
        if (locations != null) {
            host.setCurrentLocation(locations.of(locationInCallee));
        }
    }

    private int copyInstruction(int value, Opcode opcode, int type) {
        int count = callee.operandCount(value);
        int copy = opcode == Opcode.SWITCH
                ? host.createSwitch(NONE, casesOf(value))
                : host.create(opcode, type, count, callee.immediate(value), callee.extra(value));
        for (int i = 0; i < count; i++) {
            host.setOperand(copy, i, values[callee.operand(value, i)]);
        }
        host.append(current, copy);
        values[value] = copy;
        calls[value] = copy;
        return copy;
    }

    private int[] casesOf(int switchInstruction) {
        int[] cases = new int[callee.caseCount(switchInstruction)];
        for (int i = 0; i < cases.length; i++) {
            cases[i] = callee.caseSuccessor(switchInstruction, i);
        }
        return cases;
    }

    /** The host's frame stood below the callee's, so turning its tail call into a call takes no more stack. */
    private void callAndJump(int tailCall, int continuation) {
        if (locations != null) {
            host.setCurrentLocation(locations.below());
        }
        int[] types = copyCall(tailCall);
        int[] picked = types.length == 1
                ? new int[] {values[tailCall]}
                : Handlers.pickResults(host, current, calls[tailCall], types);
        Edits.redirect(host, Edits.appendJump(host, current, continuation), continuation, picked);
    }
}
