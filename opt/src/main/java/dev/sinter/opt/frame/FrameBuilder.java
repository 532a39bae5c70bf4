package dev.sinter.opt.frame;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.opt.Context;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/** Replaces a body's stack slots by places in one frame below the stack pointer. */
public final class FrameBuilder {
    /** With this, the offsets of accesses stay within 32 bits. */
    private static final long MAX_FOLDED_OFFSET = Integer.MAX_VALUE;

    private final Body body;
    private final int stackPointer;
    private final int type;
    private final SlotUses uses;
    private final FrameLayout layout;
    private final FrameExtent extent;

    /** The stack pointer as the function finds it, and the start of the frame. */
    private int found;

    private int base;

    private FrameBuilder(Body body, SlotUses uses, Context context) {
        this.body = body;
        this.uses = uses;
        stackPointer = context.program().stackPointer().orElseThrow();
        type = context.program().globalType(stackPointer).type();
        layout = new FrameLayout(body, uses);
        extent = FrameExtent.choose(body, uses, layout.lifetimes(), context);
    }

    public static void run(Body body, Context context) {
        if (!context.program().hasStackSlots() || StackSlots.of(body).isEmpty()) {
            return;
        }
        SlotUses uses = new SlotUses(body);
        if (!uses.all().isEmpty()) {
            new FrameBuilder(body, uses, context).build();
        }
        uses.removeDefinitions();
    }

    private void build() {
        List<SlotUses.Use> bare = new ArrayList<>();
        IndexedAccesses indexed = new IndexedAccesses(body);
        open();
        for (SlotUses.Use use : uses.all()) {
            if (foldIntoAccesses(use, indexed)) {
                uses.replace(use, base);
            } else {
                bare.add(use);
            }
        }
        makeAddresses(bare);
        if (extent.isBuiltOn()) {
            closeOnEveryWayOut();
        }
    }

    private void open() {
        int position = body.start(extent.start());
        Arithmetic make = new Arithmetic(body, position);
        found = body.create(Opcode.GLOBAL_GET, type, 0, stackPointer, 0);
        body.insertBefore(position, found);
        base = make.subtract(found, make.like(found, layout.size()));
        if (isRealigned()) {
            base = make.and(base, make.like(base, -layout.alignment()));
        }
        if (extent.isBuiltOn()) {
            setStackPointer(base, position);
        }
    }

    private boolean isRealigned() {
        return layout.alignment() > StackSlots.STACK_ALIGNMENT;
    }

    private long offset(SlotUses.Use use) {
        return layout.offset(uses.slot(use)) + uses.offset(use);
    }

    /** An index from a slot's start is not negative, so the frame's start plus that index does not wrap either. */
    private boolean foldIntoAccesses(SlotUses.Use use, IndexedAccesses indexed) {
        long offset = offset(use);
        IntList accesses = uses.isAccess(use)
                ? IntList.of(use.user())
                : uses.offset(use) == 0 ? indexed.through(use.user()) : IntList.of();
        for (int access : accesses) {
            if ((offset | body.immediate(access)) >>> Integer.SIZE != 0
                    || offset + body.immediate(access) > MAX_FOLDED_OFFSET) {
                return false;
            }
        }
        for (int access : accesses) {
            body.setImmediates(access, body.immediate(access) + offset, body.extra(access));
        }
        return !accesses.isEmpty();
    }

    /** Each address is computed once, in the last block that dominates its uses. */
    private void makeAddresses(List<SlotUses.Use> bare) {
        Long2IntOpenHashMap homes = new Long2IntOpenHashMap();
        for (SlotUses.Use use : bare) {
            int block = body.block(use.user());
            homes.put(offset(use), body.flow().dominators().common(homes.getOrDefault(offset(use), block), block));
        }
        Long2IntOpenHashMap addresses = new Long2IntOpenHashMap();
        addresses.put(0, base);
        for (SlotUses.Use use : bare) {
            long offset = offset(use);
            if (!addresses.containsKey(offset)) {
                int home = homes.get(offset);
                Arithmetic make = new Arithmetic(body, home == body.block(use.user()) ? use.user() : body.last(home));
                addresses.put(offset, make.add(base, make.like(base, offset)));
            }
            uses.replace(use, addresses.get(offset));
        }
    }

    private void closeOnEveryWayOut() {
        IntArrayList plainReturns = new IntArrayList();
        for (int leave : extent.returns()) {
            if (body.opcode(leave) == Opcode.RETURN) {
                plainReturns.add(leave);
            } else {
                close(leave);
            }
        }
        if (!plainReturns.isEmpty()) {
            close(plainReturns.size() == 1 ? plainReturns.getInt(0) : joinReturns(plainReturns));
        }
        if (!extent.exits().isEmpty()) {
            close(body.last(Edits.funnel(body, extent.exits())));
        }
    }

    /** A branch to a shared epilogue is shorter than another epilogue. */
    private int joinReturns(IntList returns) {
        int block = body.addBlock();
        int shared = body.copy(returns.getInt(0));
        for (int i = 0; i < body.operandCount(shared); i++) {
            body.setOperand(shared, i, body.addParameter(block, body.signature().results()[i]));
        }
        body.append(block, shared);
        for (int leave : returns) {
            int source = body.block(leave);
            body.remove(leave);
            int edge = Edits.appendJump(body, source, block);
            for (int i = 0; i < body.operandCount(leave); i++) {
                body.addArgument(edge, body.operand(leave, i));
            }
        }
        return shared;
    }

    /** Adding the size back spares a local for the old pointer. */
    private void close(int position) {
        Arithmetic make = new Arithmetic(body, position);
        setStackPointer(isRealigned() ? found : make.add(base, make.like(base, layout.size())), position);
    }

    private void setStackPointer(int value, int position) {
        body.setImmediates(Edits.insert(body, position, Opcode.GLOBAL_SET, ValueType.VOID, value), stackPointer, 0);
    }
}
