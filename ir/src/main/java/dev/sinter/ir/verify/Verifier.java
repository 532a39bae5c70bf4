package dev.sinter.ir.verify;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Checks that a body keeps the rules that {@link Body} states, in time linear in its size. One walk over the reachable
 * blocks checks their lists and notes where each value stands; a second checks every use against that.
 */
public final class Verifier {
    private static final int UNPLACED = 0;

    private final Body body;
    private final Subtyping subtyping;
    private final OperationChecker operations;

    /** Rises along each block, parameters first. */
    private final int[] positions;

    private final boolean[] attachedEdges;
    private int placed;

    /** For each handler: zero until an edge to it is seen, and then two more than the handler that follows it there. */
    private final int[] nextHandlers;

    private Verifier(Body body, Declarations declarations, Subtyping subtyping, boolean isExpanded) {
        this.body = body;
        this.subtyping = subtyping;
        operations = new OperationChecker(body, declarations, subtyping, isExpanded);
        nextHandlers = new int[body.blockCount()];
        positions = new int[body.valueCount()];
        attachedEdges = new boolean[body.edgeCount()];
    }

    /** Throws an {@link InvalidBodyException} at the first fault. */
    public static void verify(Body body, Declarations declarations) {
        verify(body, declarations, new Subtyping(declarations.types()));
    }

    /** The same, for a caller that verifies many bodies. */
    public static void verify(Body body, Declarations declarations, Subtyping subtyping) {
        new Verifier(body, declarations, subtyping, false).run();
    }

    /** The same for a body that has been expanded for a processor, and so names nothing that a program declares. */
    public static void verifyExpanded(Body body) {
        new Verifier(body, new Program(), new Subtyping(List.of()), true).run();
    }

    private void run() {
        checkStructure();
        checkEntry();
        for (int block : body.flow().order()) {
            checkUses(block);
        }
    }

    /** Finds the reachable blocks by itself, since {@link Body#flow} relies on sound edges. */
    private void checkStructure() {
        boolean[] reached = new boolean[body.blockCount()];
        reached[Body.ENTRY] = true;
        IntArrayList pending = IntArrayList.of(Body.ENTRY);
        while (!pending.isEmpty()) {
            int block = pending.popInt();
            checkParameters(block);
            checkInstructionList(block);
            checkEdges(block);
            for (int i = 0; i < body.successorCount(block); i++) {
                int successor = body.successor(block, i);
                if (!reached[successor]) {
                    reached[successor] = true;
                    pending.add(successor);
                }
            }
        }
        for (int value = 0; value < body.valueCount(); value++) {
            int block = body.block(value);
            if (block != Body.NONE && reached[block] && positions[value] == UNPLACED) {
                throw fault(block, value, "belongs to the block but is missing from its lists");
            }
        }
    }

    private void checkParameters(int block) {
        for (int i = 0; i < body.parameterCount(block); i++) {
            int parameter = body.parameter(block, i);
            place(block, parameter);
            if (!OperationChecker.isValueType(body.type(parameter))) {
                throw fault(block, parameter, "has type " + ValueType.text(body.type(parameter)));
            }
        }
    }

    private void checkInstructionList(int block) {
        int previous = Body.NONE;
        for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
            place(block, value);
            if (body.previous(value) != previous) {
                throw fault(block, value, "does not link back to the instruction before it");
            }
            if (previous != Body.NONE && body.opcode(previous).has(Traits.TERMINATES)) {
                throw fault(block, value, "follows a terminator");
            }
            previous = value;
        }
        if (previous != body.last(block)) {
            throw new InvalidBodyException(block, "its list does not end at its last instruction");
        }
        if (previous == Body.NONE || !body.opcode(previous).has(Traits.TERMINATES)) {
            throw new InvalidBodyException(block, "has no terminator");
        }
    }

    private void place(int block, int value) {
        if (positions[value] != UNPLACED) {
            throw fault(block, value, "is listed twice");
        }
        if (body.block(value) != block) {
            throw fault(block, value, "is listed here but belongs to block " + body.block(value));
        }
        positions[value] = ++placed;
    }

    private void checkEdges(int block) {
        int terminator = body.last(block);
        int count = body.successorCount(block);
        switch (body.opcode(terminator)) {
            case JUMP -> checkEdgeCount(block, 1);
            case BRANCH -> checkEdgeCount(block, 2);
            case SWITCH -> checkCases(block, terminator);
            case TRY_CALL, TRY_CALL_INDIRECT, TRY_CALL_REF -> checkEdgeCount(block, Math.max(count, 1));
            case THROW, THROW_REF -> {}
            default -> checkEdgeCount(block, 0);
        }
        for (int i = 0; i < count; i++) {
            int edge = body.edge(block, i);
            if (body.source(edge) != block || attachedEdges[edge]) {
                throw fault(block, terminator, "edge " + i + " is attached elsewhere too");
            }
            attachedEdges[edge] = true;
            if (body.target(edge) <= Body.ENTRY || body.target(edge) >= body.blockCount()) {
                throw fault(block, terminator, "edge " + i + " may not lead to block " + body.target(edge));
            }
        }
    }

    private void checkEdgeCount(int block, int expected) {
        if (body.successorCount(block) != expected) {
            throw fault(block, body.last(block), "has " + body.successorCount(block) + " edges, not " + expected);
        }
    }

    private void checkCases(int block, int terminator) {
        if (body.caseCount(terminator) == 0) {
            throw fault(block, terminator, "has no default case");
        }
        BitSet picked = new BitSet();
        for (int i = 0; i < body.caseCount(terminator); i++) {
            int successor = body.caseSuccessor(terminator, i);
            if (successor < 0 || successor >= body.successorCount(block)) {
                throw fault(block, terminator, "case " + i + " picks edge " + successor + ", which is missing");
            }
            picked.set(successor);
        }
        if (picked.nextClearBit(0) < body.successorCount(block)) {
            throw fault(block, terminator, "no case picks edge " + picked.nextClearBit(0));
        }
    }

    private void checkEntry() {
        int[] types = new int[body.parameterCount(Body.ENTRY)];
        for (int i = 0; i < types.length; i++) {
            types[i] = body.type(body.parameter(Body.ENTRY, i));
        }
        if (!Arrays.equals(types, body.signature().parameters())) {
            throw new InvalidBodyException(Body.ENTRY, "its parameters are not those of " + body.signature());
        }
    }

    private void checkUses(int block) {
        for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
            for (int i = 0; i < body.operandCount(value); i++) {
                checkUse(block, value, body.operand(value, i));
            }
            operations.check(value);
        }
        for (int i = 0; i < body.successorCount(block); i++) {
            checkArguments(block, body.edge(block, i));
            checkHandler(block, i);
        }
    }

    private void checkHandler(int block, int successor) {
        int target = body.successor(block, successor);
        boolean isExceptional = successor >= Handlers.firstEdge(body, block);
        if (Handlers.isHandler(body, target) != isExceptional) {
            throw fault(
                    block,
                    body.last(block),
                    "edge " + successor + (isExceptional ? " must" : " may not") + " lead to a handler");
        }
        if (!isExceptional) {
            return;
        }
        int next = successor + 1 < body.successorCount(block) ? body.successor(block, successor + 1) : Body.NONE;
        if (next != Body.NONE && body.opcode(body.first(target)) == Opcode.CATCH_ALL) {
            throw fault(block, body.last(block), "has an edge after the one to a catch_all");
        }
        if (nextHandlers[target] != 0 && nextHandlers[target] != next + 2) {
            throw fault(block, body.last(block), "disagrees with another about what follows the handler " + target);
        }
        nextHandlers[target] = next + 2;
    }

    private void checkArguments(int block, int edge) {
        int terminator = body.last(block);
        int target = body.target(edge);
        if (body.argumentCount(edge) != body.parameterCount(target)) {
            String passed = "passes " + body.argumentCount(edge) + " arguments to block " + target;
            throw fault(block, terminator, passed + ", which takes " + body.parameterCount(target));
        }
        for (int i = 0; i < body.argumentCount(edge); i++) {
            int argument = body.argument(edge, i);
            checkUse(block, terminator, argument);
            int expected = body.type(body.parameter(target, i));
            if (!subtyping.matches(body.type(argument), expected)) {
                String mismatch = OperationChecker.mismatch(body.type(argument), expected);
                throw fault(block, terminator, "argument " + i + " for block " + target + " " + mismatch);
            }
        }
    }

    private void checkUse(int block, int user, int used) {
        if (used < 0 || used >= body.valueCount() || positions[used] == UNPLACED) {
            throw fault(block, user, "uses value " + used + ", which is in no reachable block");
        }
        int home = body.block(used);
        if (home == block && positions[used] >= positions[user]) {
            throw fault(block, user, "uses value " + used + " before its definition");
        }
        if (!body.flow().dominators().dominates(home, block)) {
            throw fault(block, user, "uses value " + used + " of block " + home + ", which does not dominate it");
        }
    }

    private InvalidBodyException fault(int block, int value, String cause) {
        return new InvalidBodyException(body, block, value, cause);
    }
}
