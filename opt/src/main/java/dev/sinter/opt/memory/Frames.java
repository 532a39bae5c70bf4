package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.Context;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/**
 * Turns the slots of stack frames into values, and drops the updates of the stack pointer that are then needless.
 *
 * <p>A frame that nothing uses need not be opened. Nor need one during which nothing reads the stack pointer to make a
 * further frame: the memory below the stack pointer stays untouched without it, as LLVM's leaf functions also assume.
 */
public final class Frames {
    /** Promoting the slot that holds another frame's address can free that frame, and so on for this many frames. */
    private static final int MAX_PROMOTIONS = 4;

    private final Body body;
    private final Origins origins;
    private final Nesting nesting;
    private final BitSet isUsed = new BitSet();

    /** The frames below which another may be made. */
    private final BitSet isBuiltOn = new BitSet();

    private Frames(Body body, Origins origins, Nesting nesting) {
        this.body = body;
        this.origins = origins;
        this.nesting = nesting;
    }

    public static void run(Body body, Context context) {
        if (!readsGlobal(body, Origins.stackPointer(context.program()))) {
            return;
        }
        for (int promotions = 0; ; promotions++) {
            Origins origins = Origins.of(body, context.program(), context.effects());
            Nesting nesting = origins.nesting();
            if (nesting == null || !nesting.isRegular()) {
                return;
            }
            if (promotions == MAX_PROMOTIONS || !SlotPromoter.run(body, origins)) {
                new Frames(body, origins, nesting).dropUpdates(context.effects());
                return;
            }
        }
    }

    private static boolean readsGlobal(Body body, int global) {
        for (int value = 0; global != Body.NONE && value < body.valueCount(); value++) {
            if (body.immediate(value) == global && body.opcode(value) == Opcode.GLOBAL_GET) {
                return true;
            }
        }
        return false;
    }

    private void dropUpdates(Effects effects) {
        IntArrayList instructions = origins.effects();
        for (int i = 0; i < instructions.size(); i++) {
            int instruction = instructions.getInt(i);
            Origins.Target target = origins.target(instruction);
            if (target != null && origins.isFrame(target.origin())) {
                use(~target.origin());
            } else if (origins.hasLeaked(instruction) && origins.isFrame(~instruction)) {
                use(instruction);
            } else if (body.opcode(instruction).isCall() && effects.mayUseStack(body, instruction)) {
                buildOnOpenFrames(instruction);
            }
        }
        for (int i = 0; i < instructions.size(); i++) {
            int instruction = instructions.getInt(i);
            if (body.opcode(instruction) == Opcode.GLOBAL_SET && origins.isStackPointerAccess(instruction)) {
                int root = ~origins.origin(body.operand(instruction, 0));
                if (!isUsed.get(root) || !isBuiltOn.get(root)) {
                    body.remove(instruction);
                }
            }
        }
    }

    private void use(int root) {
        isUsed.set(root);
        buildOnOpenFrames(root);
    }

    private void buildOnOpenFrames(int instruction) {
        int root = nesting.openAt(instruction);
        for (; root != Nesting.OUTSIDE && !isBuiltOn.get(root); root = nesting.openAt(root)) {
            isBuiltOn.set(root);
        }
    }
}
