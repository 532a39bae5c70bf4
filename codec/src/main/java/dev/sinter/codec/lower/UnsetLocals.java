package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;

/**
 * Deals with the locals whose type has no default. A validator forgets that one has been set at the end of the
 * construct that set it, though in SSA the value may live on. Such a local becomes nullable, and its readers assert
 * what they know, unless their value goes straight to something that takes null too.
 */
final class UnsetLocals {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Declarations declarations;
    private final Listing listing;
    private final Locals locals;
    private final int[] steps;
    private final BitSet isRelaxed = new BitSet();

    private UnsetLocals(Body body, Declarations declarations, Listing listing, Locals locals) {
        this.body = body;
        this.declarations = declarations;
        this.listing = listing;
        this.locals = locals;
        steps = listing.steps();
    }

    static void relax(Body body, Declarations declarations, Listing listing, Locals locals) {
        if (!declarations.hasTypedReferences()) {
            return;
        }
        UnsetLocals pass = new UnsetLocals(body, declarations, listing, locals);
        pass.findUnset();
        if (!pass.isRelaxed.isEmpty()) {
            pass.insertAssertions(pass.findDemandingReads());
        }
    }

    private void findUnset() {
        BitSet isSet = new BitSet();
        isSet.set(0, body.parameterCount(Body.ENTRY));
        // The locals that each open arm has set, after a NONE.
        IntArrayList scopes = new IntArrayList();
        for (int position = 0; position < listing.size(); position++) {
            int step = steps[position];
            int local = localOf(step);
            if (listing.endsArm(step)) {
                for (int inner = scopes.popInt(); inner != NONE; inner = scopes.popInt()) {
                    isSet.clear(inner);
                }
            }
            if (listing.startsArm(step)) {
                scopes.add(NONE);
            }
            if (local == NONE || isSet.get(local) || ValueType.hasDefault(locals.type(local))) {
                continue;
            }
            if (Step.kind(step) == Step.GET) {
                isRelaxed.set(local);
                locals.makeNullable(local);
            } else {
                isSet.set(local);
                scopes.add(local);
            }
        }
    }

    private int localOf(int step) {
        return Step.isAccess(step) ? locals.indexOf(Step.subject(step)) : NONE;
    }

    /** The positions of the gets and tees of relaxed locals whose consumers may need to know better. */
    private BitSet findDemandingReads() {
        BitSet reads = new BitSet();
        IntArrayList producers = new IntArrayList();
        IntArrayList floors = new IntArrayList();
        for (int position = 0; position < listing.size(); position++) {
            int step = steps[position];
            int base = producers.size() - listing.operandCount(step);
            int[] expected = base < producers.size() ? operandTypes(step) : IntArrays.EMPTY_ARRAY;
            for (int i = 0; i < Math.min(expected.length, producers.size() - base); i++) {
                if (ValueType.hasDefault(expected[i])) {
                    reads.clear(producers.getInt(base + i));
                }
            }
            producers.size(listing.endsArm(step) ? floors.popInt() : base);
            if (listing.startsArm(step)) {
                floors.add(producers.size());
            }
            for (int i = listing.resultCount(step); i > 0; i--) {
                producers.add(position);
                reads.set(position, localOf(step) != NONE && isRelaxed.get(localOf(step)));
            }
        }
        return reads;
    }

    /** As many as are known. A tee gives its local's type, so it needs no more than a set does. */
    private int[] operandTypes(int step) {
        if (Step.isAccess(step)) {
            return new int[] {locals.type(localOf(step))};
        }
        int instruction = listing.instruction(step);
        return instruction == NONE ? IntArrays.EMPTY_ARRAY : Typing.operandTypes(body, declarations, instruction);
    }

    private void insertAssertions(BitSet reads) {
        IntArrayList rebuilt = new IntArrayList(listing.size() + reads.cardinality());
        int assertion = listing.control(new Outline.Bare(Opcode.REF_AS_NON_NULL));
        for (int position = 0; position < listing.size(); position++) {
            rebuilt.add(steps[position]);
            if (reads.get(position)) {
                rebuilt.add(assertion);
            }
        }
        listing.replace(rebuilt.elements(), rebuilt.size());
    }
}
