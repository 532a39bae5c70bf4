package dev.sinter.opt.memory;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Context;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves a constant that is added to an address into the offsets of the accesses that use the sum.
 *
 * <p>An addition wraps around and an offset does not, so this needs a reason why the sum does not wrap. The start of a
 * frame lies within the stack, as does all above it. Any other sum that wraps is less than the constant; so if constant
 * and offset together are small, the access would go to {@linkplain Convention#UNUSED_LOW_MEMORY unused memory}.
 */
public final class OffsetFolder {
    private static final int NONE = Body.NONE;

    /** An access whose address is {@code base + amount}, and which could take the amount into its offset. */
    private record Fold(int access, int base, long amount) {}

    private final Body body;
    private final int stackPointer;
    private final boolean isLowMemoryUnused;
    private final List<Fold> folds = new ArrayList<>();

    /** For each reading of the stack pointer, the first value below it that its block makes: the start of a frame. */
    private final Int2IntOpenHashMap frameStarts = new Int2IntOpenHashMap();

    private OffsetFolder(Body body, Program program) {
        this.body = body;
        stackPointer = Origins.stackPointer(program);
        isLowMemoryUnused = program.conventions().contains(Convention.UNUSED_LOW_MEMORY);
        frameStarts.defaultReturnValue(NONE);
    }

    public static void run(Body body, Context context) {
        OffsetFolder pass = new OffsetFolder(body, context.program());
        if (pass.stackPointer == NONE && !pass.isLowMemoryUnused) {
            return;
        }
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                pass.visit(instruction);
            }
        }
        if (!pass.folds.isEmpty()) {
            pass.foldWhereShorter();
        }
    }

    private void visit(int instruction) {
        if (body.opcode(instruction).isLoadOrStore()) {
            visitAccess(instruction);
        } else if (Addresses.isStep(body, instruction) && isRoot(body.operand(instruction, 0))) {
            int root = body.operand(instruction, 0);
            if (Addresses.step(body, instruction) < 0 && body.block(root) == body.block(instruction)) {
                frameStarts.putIfAbsent(root, instruction);
            }
        }
    }

    private void visitAccess(int access) {
        int address = body.operand(access, 0);
        long offset = body.immediate(access);
        if (!Addresses.isStep(body, address) || Immediates.withoutAlignmentOrLane(body.extra(access)) != 0) {
            return;
        }
        int base = body.operand(address, 0);
        long amount = Addresses.step(body, address);
        if (isRoot(base) && frameStarts.get(base) != NONE) {
            base = frameStarts.get(base);
            amount -= Addresses.step(body, base);
        }
        long limit = isLowMemoryUnused ? Convention.LOW_MEMORY_SIZE : 0;
        if (Addresses.isStep(body, base) && frameStarts.get(body.operand(base, 0)) == base) {
            limit = Math.max(limit, -Addresses.step(body, base));
        }
        if (amount > 0 && offset >= 0 && offset < limit && amount < limit - offset) {
            folds.add(new Fold(access, base, amount));
        }
    }

    private boolean isRoot(int value) {
        return body.opcode(value) == Opcode.GLOBAL_GET && body.immediate(value) == stackPointer;
    }

    /** A sum that is needed anyway is left alone, since its base would have to live longer. */
    private void foldWhereShorter() {
        int[] otherUses = Uses.count(body);
        int[] growth = new int[body.valueCount()];
        for (Fold fold : folds) {
            int sum = body.operand(fold.access, 0);
            long offset = body.immediate(fold.access);
            otherUses[sum]--;
            growth[sum] += ByteWriter.unsignedSize(offset + fold.amount) - ByteWriter.unsignedSize(offset);
        }
        for (Fold fold : folds) {
            int sum = body.operand(fold.access, 0);
            if (otherUses[sum] == 0 && growth[sum] < sizeOf(sum)) {
                body.setOperand(fold.access, 0, fold.base);
                body.setImmediates(fold.access, body.immediate(fold.access) + fold.amount, body.extra(fold.access));
            }
        }
    }

    /** The constant, the operation, and a local to hold the result. */
    private int sizeOf(int sum) {
        int step = body.operand(sum, 1);
        return ByteSizes.of(body.opcode(step), body.immediate(step)) + 1 + ByteSizes.LOCAL_ACCESS;
    }
}
