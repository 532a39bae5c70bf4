package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.Context;
import dev.sinter.opt.Goal;
import dev.sinter.opt.flow.PathSearch;
import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds what loads and {@code global.get}s give, during the e-graph's walk down the dominator tree, so that it and the
 * rules feed each other. It also removes a store of what is there already.
 *
 * <p>A read takes its value from constant data, or from the nearest access that dominates it and holds all its bytes, if
 * nothing on any path between the two may write them. Those paths are searched only once there is such an access. The
 * pointer that both use cannot change on them, since its definition dominates the first. The read must also be unable to
 * fault where the first access did not, which is so if both add the same part of their address without wrapping.
 */
public final class Forwarder {
    /** The name by which it can be skipped. */
    public static final String NAME = "forward";

    private static final int NONE = Body.NONE;

    /** How many earlier accesses are tried for each one. */
    private static final int MAX_CANDIDATES = 16;

    /** The longest constants that replace a load and a {@code global.get} where bytes count; most go on to fold. */
    private static final int LOAD_BYTES = 7;

    private static final int GLOBAL_BYTES = 4;

    /** Accesses are filed by their base and by their offset without this many low bits. */
    private static final int GRANULE_BITS = 3;

    /** An access that stays, the original value that it leaves in its place, and the one filed before it. */
    private record Access(
            int instruction,
            Place place,
            int value,
            @Nullable Access earlier) {}

    /** Not a lambda, since the JVM's quick compiler calls into the runtime to make each one that captures. */
    private record Disturbs(Aliases aliases, Place place) implements IntPredicate {
        @Override
        public boolean test(int write) {
            return aliases.mayTouch(write, Traits.WRITES, place);
        }
    }

    private final Body body;
    private final ControlFlow flow;
    private final Effects effects;
    private final Goal goal;
    private final Terms terms;
    private final IntUnaryOperator classes;
    private final Substitution substitution;
    private final Aliases aliases;
    private final Bytes bytes;
    private final FirstValues firstValues;
    private final @Nullable Access[] buckets;

    private final PathSearch paths;

    /** {@code classes} gives the class of each of the body's original values that the walk has passed. */
    public Forwarder(Body body, Context context, Terms terms, IntUnaryOperator classes, Substitution substitution) {
        this.body = body;
        this.terms = terms;
        this.classes = classes;
        this.substitution = substitution;
        flow = body.flow();
        effects = context.effects();
        goal = context.goal();
        aliases = new Aliases(body, context);
        bytes = new Bytes((opcode, type, a, b, bits) -> terms.make(opcode.ordinal(), type, a, b, NONE, bits, 0));
        firstValues = new FirstValues(context.program(), terms, bytes);
        buckets = new Access[Integer.highestOneBit(aliases.origins().effects().size())];
        paths = new PathSearch(body);
    }

    /**
     * Applies the substitution to an instruction that is not pure. Returns the class that should replace it, or {@link
     * Body#NONE} if it is to stay or has been removed.
     */
    public int visit(int instruction) {
        int count = body.operandCount(instruction);
        int lastOperand = count == 0 ? NONE : body.operand(instruction, count - 1);
        substitution.applyToOperands(instruction);
        Opcode opcode = body.opcode(instruction);
        if (opcode.isLoadOrStore()) {
            if (!Bytes.isDirect(opcode)) {
                return NONE;
            }
            aliases.origins().retarget(instruction);
        }
        Place place = aliases.place(instruction);
        if (place == null) {
            return NONE;
        }
        if (opcode.has(Traits.WRITES)) {
            visitWrite(instruction, place, lastOperand);
            return NONE;
        }
        return visitRead(instruction, place);
    }

    private int visitRead(int read, Place place) {
        int first = firstValue(read, place);
        if (first != NONE && isWorthwhile(first, read, true)) {
            return first;
        }
        if (aliases.isVolatile(place)) {
            return NONE;
        }
        Access source = findSource(read, place);
        int known = source == null ? NONE : reload(source, read, place);
        if (source != null && known != NONE && isUndisturbed(source.instruction, read, place)) {
            return known;
        }
        file(read, place, read);
        return NONE;
    }

    /** A frame's bytes do not outlive it, though a later one may have the same address, so its stores all stay. */
    private void visitWrite(int write, Place place, int value) {
        if (aliases.isVolatile(place)) {
            return;
        }
        Access source = aliases.mayBeInOwnFrame(place) ? null : findSource(write, place);
        if (source != null
                && source.place.offset() == place.offset()
                && substitution.resolve(source.value) == substitution.resolve(value)
                && isUndisturbed(source.instruction, write, place)) {
            body.remove(write);
        } else {
            file(write, place, value);
        }
    }

    private int firstValue(int read, Place place) {
        if (place.isGlobal()) {
            int global = (int) place.offset();
            return effects.isGlobalConstant(global) ? firstValues.ofGlobal(global) : NONE;
        }
        return place.object() >= 0 && effects.isObjectConstant(place.object())
                ? firstValues.ofLoad(body.opcode(read), place.object(), (int) place.offset())
                : NONE;
    }

    /** The class that the read gives if the source's bytes are still there, provided that it is the better of the two. */
    private int reload(Access source, int read, Place place) {
        int whole = classes.applyAsInt(source.value);
        int type = body.type(source.value);
        int skipped = (int) (place.offset() - source.place.offset());
        int known = whole;
        if (!place.isGlobal() && (body.opcode(source.instruction) != body.opcode(read) || skipped != 0)) {
            if (type == ValueType.V128 && body.type(read) != type) {
                return NONE;
            }
            known = bytes.load(body.opcode(read), whole, type, skipped);
        }
        return isWorthwhile(known, read, known == whole) ? known : NONE;
    }

    /** Keeping a value for later takes a {@code local.tee} and a {@code local.get}: less than a load, but not a global. */
    private boolean isWorthwhile(int eclass, int read, boolean isUnchanged) {
        if (!goal.level().favoursSize()) {
            return true;
        }
        boolean isLoad = body.opcode(read) != Opcode.GLOBAL_GET;
        int node = terms.member(eclass, 0);
        Opcode opcode = Opcode.ofOrdinal(terms.opcodeOrdinal(node));
        if (opcode.has(Traits.CONSTANT)) {
            return ByteSizes.of(opcode, terms.immediate(node)) <= (isLoad ? LOAD_BYTES : GLOBAL_BYTES);
        }
        return isLoad && isUnchanged;
    }

    private @Nullable Access findSource(int access, Place place) {
        int bucket = bucketOf(place);
        Access candidate = dominating(buckets[bucket], body.block(access));
        // In preorder, what has ceased to dominate never will again.
        buckets[bucket] = candidate;
        for (int tried = 0; candidate != null && tried < MAX_CANDIDATES; tried++, candidate = candidate.earlier) {
            long distance = body.immediate(access) - body.immediate(candidate.instruction);
            if (candidate.place.contains(place)
                    && (place.isSafe() || distance == place.offset() - candidate.place.offset())) {
                return candidate;
            }
        }
        return null;
    }

    private @Nullable Access dominating(@Nullable Access latest, int block) {
        Access access = latest;
        while (access != null && !flow.dominators().dominates(body.block(access.instruction), block)) {
            access = access.earlier;
        }
        return access;
    }

    private void file(int instruction, Place place, int value) {
        int bucket = bucketOf(place);
        buckets[bucket] = new Access(instruction, place, value, dominating(buckets[bucket], body.block(instruction)));
    }

    private int bucketOf(Place place) {
        long key = (place.origin() * 1021L + place.pointer()) * 1021 + (place.offset() >> GRANULE_BITS);
        return (int) (((key + place.anchor()) * 0x9e3779b97f4a7c15L) >>> 40) & (buckets.length - 1);
    }

    /** Whether nothing may write the place on any path from an instruction to one that it dominates. */
    private boolean isUndisturbed(int from, int to, Place place) {
        return paths.isClear(from, to, new Disturbs(aliases, place));
    }
}
