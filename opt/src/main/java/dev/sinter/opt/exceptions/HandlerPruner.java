package dev.sinter.opt.exceptions;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Context;
import dev.sinter.opt.flow.Edits;
import dev.sinter.opt.flow.FlowCleaner;
import dev.sinter.opt.memory.Effects;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * Removes the exceptional edges that nothing takes or that change nothing, and turns a {@code throw} into a jump where
 * its own function catches it. Edges go only from the front of a list, or from all lists at once, so each handler is
 * still followed by the same one everywhere.
 */
public final class HandlerPruner {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Program program;
    private final Effects effects;
    private final Substitution substitution;

    /** For a handler that throws now jump into, the block that has its code. */
    private final Int2IntOpenHashMap entrances = new Int2IntOpenHashMap(0);

    private HandlerPruner(Body body, Context context) {
        this.body = body;
        program = context.program();
        effects = context.effects();
        substitution = new Substitution(body);
    }

    public static void run(Body body, Context context) {
        IntArrayList throwers = new IntArrayList(0);
        for (int block : body.flow().order()) {
            if (body.opcode(body.last(block)).isTryCall() || Handlers.innermost(body, block) != NONE) {
                throwers.add(body.last(block));
            }
        }
        if (throwers.isEmpty()) {
            return;
        }
        HandlerPruner pass = new HandlerPruner(body, context);
        int[] uses = Uses.count(body);
        pass.bypassIdleHandlers(uses);
        for (int thrower : throwers) {
            if (body.opcode(thrower).isTryCall()) {
                pass.visitCall(thrower);
            } else if (body.opcode(thrower) == Opcode.THROW) {
                pass.visitThrow(thrower, uses);
            }
        }
        pass.substitution.apply();
        FlowCleaner.run(body);
    }

    /** Outer handlers go first, so that an edge crosses a whole nest of idle ones in one step. */
    private void bypassIdleHandlers(int[] uses) {
        ControlFlow flow = body.flow();
        for (int rank = flow.order().length - 1; rank > 0; rank--) {
            int block = flow.order()[rank];
            for (int p = 0; onlyRethrows(block, uses) && p < flow.predecessorCount(block); p++) {
                bypass(flow.incomingEdge(block, p));
            }
        }
    }

    /** Whoever catches the exception next will restore the stack pointer again. */
    private boolean onlyRethrows(int block, int[] uses) {
        int exception = body.next(body.first(block));
        if (body.opcode(body.first(block)) != Opcode.CATCH_ALL || body.opcode(exception) != Opcode.RESULT) {
            return false;
        }
        int next = body.next(exception);
        boolean restoresStack = body.opcode(next) == Opcode.GLOBAL_SET
                && body.immediate(next) == program.stackPointer().orElse(NONE);
        int last = restoresStack ? body.next(next) : next;
        return body.opcode(last) == Opcode.THROW_REF
                && body.operand(last, 0) == exception
                && uses[exception] == 1
                && body.parameterCount(block) == 0;
    }

    /** The edge to a {@code catch_all} is the last of its block's. */
    private void bypass(int edge) {
        int source = body.source(edge);
        int[] edges = Edits.edgesOf(body, source);
        body.detachEdges(source);
        for (int i = 0; i < edges.length - 1; i++) {
            body.attachEdge(source, edges[i]);
        }
        for (int onward : Edits.edgesOf(body, body.target(edge))) {
            Edits.copyEdge(body, source, onward);
        }
    }

    private void visitCall(int call) {
        int block = body.block(call);
        if (body.successorCount(block) == 1 || !effects.mayThrow(body, call)) {
            Handlers.unguard(body, call, program, substitution);
        } else if (!effects.mayReturn(body, call)
                && body.opcode(body.first(body.successor(block, 0))) != Opcode.UNREACHABLE) {
            int end = body.addBlock();
            body.setCurrentLocation(body.location(call));
            body.append(end, body.create(Opcode.UNREACHABLE, ValueType.VOID, 0, 0, 0));
            body.redirect(body.edge(block, 0), end);
        }
    }

    private void visitThrow(int instruction, int[] uses) {
        int block = body.block(instruction);
        int edge = edgeTaken(block, (int) body.immediate(instruction));
        if (edge == NONE) {
            return;
        }
        int handler = body.target(edge);
        int payload = body.opcode(body.first(handler)) == Opcode.CATCH ? body.operandCount(instruction) : 0;
        int exception = Handlers.result(body, body.first(handler), payload);
        if (exception != NONE && uses[exception] > 0) {
            return;
        }
        if (!entrances.containsKey(handler)) {
            entrances.put(handler, splitAfterCatch(handler));
        }
        Edits.retarget(body, edge, entrances.get(handler));
        for (int i = 0; i < payload; i++) {
            body.addArgument(edge, body.operand(instruction, i));
        }
        body.replaceByJump(block, edge);
    }

    /** The edge that an exception with this tag is sure to take, or NONE. Two imports may be the same tag. */
    private int edgeTaken(int block, int tag) {
        for (int i = 0; i < body.successorCount(block); i++) {
            int start = body.first(body.successor(block, i));
            if (body.opcode(start) == Opcode.CATCH_ALL) {
                return body.edge(block, i);
            }
            if (mayBeJavaScripts(tag)) {
                break;
            }
            if (body.immediate(start) == tag) {
                return body.edge(block, i);
            }
            if (isImported(tag) && isImported((int) body.immediate(start))) {
                break;
            }
        }
        return NONE;
    }

    /** Given a {@code WebAssembly.Exception}, a throw of {@code WebAssembly.JSTag} throws that, with its own tag. */
    private boolean mayBeJavaScripts(int tag) {
        return isImported(tag) && Arrays.equals(program.payload(tag), new int[] {ValueType.EXTERNREF});
    }

    private boolean isImported(int tag) {
        return program.tags().get(tag).importName() != null;
    }

    /** Moves a handler's code to a new block, which takes its parameters and then the payload. */
    private int splitAfterCatch(int handler) {
        int start = body.first(handler);
        int rest = body.addBlock();
        for (int instruction = body.start(handler), next; instruction != NONE; instruction = next) {
            next = body.next(instruction);
            body.remove(instruction);
            body.append(rest, instruction);
        }
        Edits.moveEdges(body, handler, rest);
        int[] types = Typing.of(body, program, start).results();
        IntArrayList passed = new IntArrayList();
        for (int i = 0; i < body.parameterCount(handler); i++) {
            int old = body.parameter(handler, i);
            substitution.replace(old, body.addParameter(rest, body.type(old)));
            passed.add(body.renewParameter(handler, i));
        }
        int firstPayload = body.parameterCount(rest);
        for (int i = 0; i < types.length - 1; i++) {
            body.addParameter(rest, types[i]);
        }
        for (int result = body.last(handler); result != start; result = body.last(handler)) {
            body.remove(result);
            if (body.immediate(result) < types.length - 1) {
                substitution.replace(result, body.parameter(rest, firstPayload + (int) body.immediate(result)));
            }
        }
        passed.addElements(
                passed.size(), Handlers.pickResults(body, handler, start, Arrays.copyOf(types, types.length - 1)));
        Edits.redirect(body, Edits.appendJump(body, handler, rest), rest, passed.toIntArray());
        return rest;
    }
}
