package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Context;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Removes effects that nobody can notice: stores that are never read, unused loads that cannot fault, unused calls that
 * do nothing, and whatever follows a call that never returns.
 *
 * <p>A store is dead if on every path its bytes are overwritten, or its frame or stack slot ends, before anything may read them. After
 * a trap the host can read everything but frames, so a possible trap counts as a read, and so does a loop. A store that
 * may itself fault goes only if the next effect to matter is one that faults in just the same cases.
 */
public final class DeadEffects {
    private static final int NONE = Body.NONE;

    /** How many instructions and edges are searched for a reader of each store. */
    private static final int MAX_STEPS = 300;

    private enum Verdict {
        UNSEEN_SO_FAR,
        GONE,
        SEEN
    }

    private final Body body;
    private final ControlFlow flow;
    private final Effects effects;
    private final Aliases aliases;
    private final int[] uses;

    /** For each block, the latest store whose search has been there. */
    private final int[] searchedBy;

    private final IntArrayList pending = new IntArrayList();
    private final IntArrayList lastCalls = new IntArrayList();

    private DeadEffects(Body body, Context context) {
        this.body = body;
        flow = body.flow();
        effects = context.effects();
        aliases = new Aliases(body, context);
        uses = Uses.count(body);
        searchedBy = new int[body.blockCount()];
        Arrays.fill(searchedBy, NONE);
    }

    public static void remove(Body body, Context context) {
        DeadEffects pass = new DeadEffects(body, context);
        int[] order = pass.flow.order();
        // Users come first, so that what only fed dead code is unused by the time it is met.
        for (int rank = order.length - 1; rank >= 0; rank--) {
            pass.sweep(order[rank]);
        }
        for (int i = 0; i < pass.lastCalls.size(); i++) {
            pass.cutAfter(pass.lastCalls.getInt(i));
        }
    }

    private void sweep(int block) {
        for (int instruction = body.previous(body.last(block)), previous; instruction != NONE; instruction = previous) {
            previous = body.previous(instruction);
            Opcode opcode = body.opcode(instruction);
            if (uses[instruction] == 0 && isNeedless(instruction, opcode)) {
                for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
                    uses[body.operand(instruction, i)]--;
                }
                body.remove(instruction);
            } else if (opcode.isCall() && !effects.of(body, instruction).mayReturn()) {
                lastCalls.add(instruction);
            }
        }
    }

    private void cutAfter(int call) {
        int block = body.block(call);
        if (body.opcode(body.next(call)) != Opcode.UNREACHABLE) {
            while (body.last(block) != call) {
                body.remove(body.last(block));
            }
            body.detachEdges(block);
            body.setCurrentLocation(body.location(call));
            body.append(block, body.create(Opcode.UNREACHABLE, ValueType.VOID, 0, 0, 0));
        }
    }

    private boolean isNeedless(int instruction, Opcode opcode) {
        if (!opcode.has(Traits.OBSERVABLE)) {
            return true;
        }
        if (opcode.isCall()) {
            return effects.of(body, instruction).isIdle();
        }
        Place place = aliases.place(instruction);
        if (place == null) {
            return false;
        }
        if (!opcode.has(Traits.WRITES)) {
            return place.isSafe();
        }
        return isNeverRead(place) || (!aliases.isVolatile(place) && isGoneUnseen(instruction, place));
    }

    private boolean isNeverRead(Place place) {
        return place.isGlobal()
                ? !effects.isGlobalRead((int) place.offset())
                : place.object() >= 0 && !effects.isObjectRead(place.object());
    }

    private boolean isGoneUnseen(int store, Place place) {
        int steps = 0;
        pending.clear();
        pending.add(body.next(store));
        while (!pending.isEmpty()) {
            Verdict verdict = Verdict.UNSEEN_SO_FAR;
            int instruction = pending.popInt();
            int block = body.block(instruction);
            for (; instruction != NONE && verdict == Verdict.UNSEEN_SO_FAR; instruction = body.next(instruction)) {
                verdict = ++steps > MAX_STEPS ? Verdict.SEEN : judge(instruction, store, place);
            }
            if (verdict == Verdict.SEEN) {
                return false;
            }
            for (int i = 0; verdict != Verdict.GONE && i < body.successorCount(block); i++) {
                if (++steps > MAX_STEPS || !follow(body.edge(block, i), store, place)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean follow(int edge, int store, Place place) {
        int target = body.target(edge);
        if (searchedBy[target] != store) {
            searchedBy[target] = store;
            pending.add(body.first(target));
        }
        return place.isInFrame() || !flow.isRetreating(edge);
    }

    private Verdict judge(int instruction, int store, Place place) {
        Opcode opcode = body.opcode(instruction);
        if (opcode.isPure()) {
            return Verdict.UNSEEN_SO_FAR;
        }
        if (StackSlots.isMarker(opcode)) {
            return place.origin() == ~body.operand(instruction, 0) ? Verdict.GONE : Verdict.UNSEEN_SO_FAR;
        }
        Place own = aliases.place(instruction);
        if (own != null
                && opcode.has(Traits.WRITES)
                && own.contains(place)
                && faultAlike(instruction, own, store, place)) {
            return Verdict.GONE;
        }
        if (aliases.mayTouch(instruction, Traits.READS, place)) {
            return Verdict.SEEN;
        }
        if (place.isInFrame()) {
            return Verdict.UNSEEN_SO_FAR;
        }
        boolean isQuiet = !Effects.returns(opcode) && !mayStop(instruction, own);
        return isQuiet && (place.isSafe() || !opcode.has(Traits.WRITES)) ? Verdict.UNSEEN_SO_FAR : Verdict.SEEN;
    }

    private boolean faultAlike(int one, Place onePlace, int other, Place otherPlace) {
        return (onePlace.isSafe() && otherPlace.isSafe())
                || (onePlace.width() == otherPlace.width() && body.immediate(one) == body.immediate(other));
    }

    private boolean mayStop(int instruction, @Nullable Place own) {
        if (body.opcode(instruction).isCall()) {
            CallEffect effect = effects.of(body, instruction);
            return effect.mayTrap() || effect.mayDiverge();
        }
        return own != null ? !own.isSafe() : body.opcode(instruction).has(Traits.MAY_TRAP);
    }
}
