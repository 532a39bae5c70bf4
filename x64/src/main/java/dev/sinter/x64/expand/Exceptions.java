package dev.sinter.x64.expand;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Service;
import dev.sinter.x64.abi.StoreRecord;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Expands throwing and catching. An exception in flight is a {@linkplain StoreRecord#TAG tag} in the store and a payload
 * in its slots, and becomes an object only if code takes a reference to it. Within a function it travels by jumps, past a
 * test of the tag for each handler. The host carries it from one function to another.
 */
final class Exceptions {
    private static final int ANY_TAG = -1;

    /** A way into a handler, and the block for what does not fit it. */
    private record Test(int handler, IntList arguments, int otherwise) {}

    private final ModulePlan plan;
    private final Builder out;
    private final Body body;
    private final Calls calls;
    private final Substitution replacements;

    /** The calls and throws that still have their edges to handlers. */
    private final IntArrayList terminators = new IntArrayList(0);

    private final Int2IntMap tagsOfHandlers = new Int2IntOpenHashMap(0);
    private final Map<Test, Integer> tests = new HashMap<>();
    private int @Nullable [] uses;

    /** Passes on what came out of any call and fits no handler. */
    private int passingOn = Body.NONE;

    Exceptions(ModulePlan plan, Builder out, Calls calls, Substitution replacements) {
        this.plan = plan;
        this.out = out;
        this.body = out.body();
        this.calls = calls;
        this.replacements = replacements;
    }

    /** Writes all that precedes the transfer of control. The terminator stays until {@link #connect}. */
    int prepare(int terminator) {
        switch (body.opcode(terminator)) {
            case THROW -> createException(terminator);
            case THROW_REF -> restoreException(body.operand(terminator, 0));
            default -> call(terminator);
        }
        terminators.add(terminator);
        return terminator;
    }

    private void createException(int instruction) {
        Slots slots = new Slots(out);
        for (int index = 0; index < body.operandCount(instruction); index++) {
            slots.set(index, body.operand(instruction, index));
        }
        slots.setField(StoreRecord.TAG, tag((int) body.immediate(instruction)));
        slots.setField(StoreRecord.EXCEPTION, out.i64(0));
        slots.setField(StoreRecord.LANDED, out.i64(0));
    }

    private void restoreException(int reference) {
        out.trapIf(out.compute(Opcode.I64_EQZ, reference), Trap.Kind.NULL_REFERENCE);
        Slots slots = new Slots(out);
        slots.set(0, reference);
        slots.callHost(Service.RESTORE.request());
    }

    private void call(int tryCall) {
        int plain = body.copy(tryCall);
        body.setOpcode(plain, Objects.requireNonNull(body.opcode(tryCall).asPlainCall()));
        body.insertBefore(tryCall, plain);
        out.moveBefore(plain);
        int call = body.opcode(plain) == Opcode.CALL ? calls.direct(plain) : calls.indirect(plain);
        if (call != plain) {
            body.remove(plain);
        }
        replacements.replace(tryCall, call);
    }

    private int tag(int index) {
        return out.constantField(plan.layout().tagCell(index));
    }

    /** Notes what a handler catches. Nothing stands for the instruction itself. */
    int enterHandler(int instruction) {
        boolean catchesAll = body.opcode(instruction) == Opcode.CATCH_ALL;
        tagsOfHandlers.put(body.block(instruction), catchesAll ? ANY_TAG : (int) body.immediate(instruction));
        return Body.NONE;
    }

    /** What stands for one result of a catch: a value of the payload, or after those the exception. */
    int result(int instruction) {
        int tag = tagsOfHandlers.get(body.block(instruction));
        int index = (int) body.immediate(instruction);
        if (tag != ANY_TAG && index < plan.program().payload(tag).length) {
            return new Slots(out).get(index, body.type(instruction));
        }
        if (uses == null) {
            uses = Uses.count(body);
        }
        if (uses[instruction] == 0) {
            return Body.NONE;
        }
        Slots slots = new Slots(out);
        slots.callHost(Service.CAPTURE.request());
        return slots.field(StoreRecord.EXCEPTION);
    }

    /** Replaces the exceptional edges. It changes the graph, so it comes after the walk. */
    void connect() {
        for (int i = 0; i < terminators.size(); i++) {
            connect(terminators.getInt(i));
        }
    }

    private void connect(int terminator) {
        int block = body.block(terminator);
        boolean isCall = body.opcode(terminator).isTryCall();
        if (isCall && body.successorCount(block) == 1) {
            body.replaceByJump(block, body.edge(block, 0));
            return;
        }
        body.setCurrentLocation(body.location(terminator));
        int search = search(block, isCall);
        int onReturn = isCall ? body.edge(block, 0) : Body.NONE;
        body.remove(terminator);
        body.detachEdges(block);
        out.moveToEnd(block);
        if (isCall) {
            out.emit(Opcode.BRANCH, ValueType.VOID, 0, 0, out.emit(Opcode.THREW, ValueType.I32, 0, 0));
            body.addEdge(block, search);
            body.attachEdge(block, onReturn);
        } else {
            out.jump(search);
        }
    }

    /** The first of the tests for a block's handlers. Calls that pass them the same values share those. */
    private int search(int block, boolean isCall) {
        int count = body.successorCount(block);
        boolean catchesAll = count > 0 && tagsOfHandlers.get(body.successor(block, count - 1)) == ANY_TAG;
        int next = catchesAll ? Body.NONE : isCall ? passingOn() : leave();
        for (int position = count - 1; position >= Handlers.firstEdge(body, block); position--) {
            int edge = body.edge(block, position);
            int[] arguments = new int[body.argumentCount(edge)];
            Arrays.setAll(arguments, index -> body.argument(edge, index));
            next = tests.computeIfAbsent(new Test(body.target(edge), IntList.of(arguments), next), this::write);
        }
        return next;
    }

    private int write(Test test) {
        int block = body.addBlock();
        out.moveToEnd(block);
        int tag = tagsOfHandlers.get(test.handler());
        if (tag == ANY_TAG) {
            out.jump(test.handler(), test.arguments().toIntArray());
        } else {
            int fits = out.compute(Opcode.I64_EQ, new Slots(out).field(StoreRecord.TAG), tag(tag));
            out.branch(fits, test.handler(), test.otherwise(), test.arguments().toIntArray());
        }
        return block;
    }

    private int passingOn() {
        if (passingOn == Body.NONE) {
            passingOn = leave();
        }
        return passingOn;
    }

    /** A block from which the exception leaves the function. */
    private int leave() {
        int block = body.addBlock();
        out.moveToEnd(block);
        new Slots(out).callHost(Service.THROW.request());
        out.emit(Opcode.UNREACHABLE, ValueType.VOID, 0, 0);
        return block;
    }
}
