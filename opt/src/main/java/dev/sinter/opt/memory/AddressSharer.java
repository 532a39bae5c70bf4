package dev.sinter.opt.memory;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Strength reduction for addresses: one that lies a constant away from an earlier access's counts from that, as {@code
 * a[i + 1]} can from {@code a[i]}. Unrolled loops are full of these. The constant becomes an offset where {@link
 * OffsetFolder}'s argument allows, and one addition otherwise.
 *
 * <p>Only an address in the same loop serves, since one from outside would hold a register throughout.
 */
public final class AddressSharer {
    private static final int NONE = Body.NONE;

    /** An access that computes its own address, and the constant in that. */
    private record Anchor(int access, long constant) {}

    private record Key(int loop, int type, List<LinearForms.Term> terms) {}

    private final Body body;
    private final ControlFlow flow;
    private final LinearForms forms;
    private final int[] uses;
    private final int[] accessUses;
    private final long maxOffset;
    private final Map<Key, Anchor> anchors = new HashMap<>();

    /** The sum that stands for each address, once it has one. */
    private final Int2IntOpenHashMap sums = new Int2IntOpenHashMap();

    private AddressSharer(Body body, Program program) {
        this.body = body;
        flow = body.flow();
        uses = Uses.count(body);
        accessUses = new int[body.valueCount()];
        forms = new LinearForms(body, uses);
        maxOffset = program.conventions().contains(Convention.UNUSED_LOW_MEMORY) ? Convention.LOW_MEMORY_SIZE : 0;
    }

    public static void run(Body body, Program program) {
        AddressSharer pass = new AddressSharer(body, program);
        for (int access : pass.findAccesses()) {
            pass.visit(access);
        }
    }

    /** In dominator preorder, where an anchor that has ceased to dominate never will again. */
    private IntList findAccesses() {
        IntArrayList accesses = new IntArrayList();
        for (int block : flow.dominators().preorder()) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                if (body.opcode(value).isLoadOrStore()
                        && Immediates.memory(body.extra(value)) == 0
                        && Immediates.base(body.extra(value)) == RelocationType.Base.ZERO
                        && !body.opcode(body.operand(value, 0)).has(Traits.CONSTANT)) {
                    accesses.add(value);
                    accessUses[body.operand(value, 0)]++;
                }
            }
        }
        return accesses;
    }

    private void visit(int access) {
        int address = body.operand(access, 0);
        LinearForms.Form form = forms.ofAddress(access);
        Key key = new Key(flow.loops().innermost(body.block(access)), body.type(address), form.terms());
        Anchor anchor = anchors.get(key);
        boolean isShared = anchor != null
                && flow.dominators().dominates(body.block(anchor.access), body.block(access))
                && form.operations() > 0
                && uses[address] == accessUses[address]
                && (fold(access, form, anchor) || add(access, form, anchor));
        if (!isShared) {
            anchors.put(key, new Anchor(access, form.constant()));
        }
    }

    /**
     * The new offset is less than {@link #maxOffset} past a place that does not wrap: the anchor's address, or with a symbol
     * the place that the anchor has reached in its data. The old address did not lie below that.
     */
    private boolean fold(int access, LinearForms.Form form, Anchor anchor) {
        long own = body.immediate(access);
        long offset = own + form.constant() - anchor.constant;
        long start = hasSymbol(anchor.access) ? body.immediate(anchor.access) : 0;
        boolean isAbove =
                symbolOf(access) == symbolOf(anchor.access) ? offset >= own : !hasSymbol(access) && own < maxOffset;
        if (!isAbove || own < 0 || start < 0 || offset < start || offset - start >= maxOffset) {
            return false;
        }
        body.setOperand(access, 0, body.operand(anchor.access, 0));
        body.setImmediates(access, offset, body.extra(access) | symbolOf(anchor.access));
        return true;
    }

    private boolean add(int access, LinearForms.Form form, Anchor anchor) {
        int address = body.operand(access, 0);
        if (form.operations() < 2
                || address == body.operand(anchor.access, 0)
                || symbolOf(access) != symbolOf(anchor.access)) {
            return false;
        }
        int sum = sums.getOrDefault(address, NONE);
        if (sum == NONE || !flow.dominators().dominates(body.block(sum), body.block(access))) {
            Arithmetic make = new Arithmetic(body, access);
            int base = body.operand(anchor.access, 0);
            long distance = form.constant() - anchor.constant;
            sum = distance == 0 ? base : make.add(base, make.like(base, distance));
            sums.put(address, sum);
        }
        body.setOperand(access, 0, sum);
        return true;
    }

    private boolean hasSymbol(int access) {
        return symbolOf(access) != 0;
    }

    private long symbolOf(int access) {
        return Immediates.withoutAlignmentOrLane(body.extra(access));
    }
}
