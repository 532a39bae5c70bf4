package dev.sinter.opt.objects;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Makes a structure with the values that a constructor would give it. The allocation moves down to the last of the
 * assignments that precede any other use in its block, which nothing can notice.
 */
final class Initialisations {
    private static final int NONE = Body.NONE;

    /** A {@code struct.set} with its object takes about as many bytes as this many explicit defaults. */
    private static final int DEFAULTS_PER_ASSIGNMENT = 4;

    private final Body body;
    private final Declarations declarations;
    private final Substitution substitution;

    /** The allocations of this block that nothing has seen yet, with their assignments. */
    private final Int2ObjectLinkedOpenHashMap<IntArrayList> unseen = new Int2ObjectLinkedOpenHashMap<>();

    private Initialisations(Body body, Declarations declarations) {
        this.body = body;
        this.declarations = declarations;
        substitution = new Substitution(body);
    }

    static void fold(Body body, Declarations declarations) {
        Initialisations pass = new Initialisations(body, declarations);
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                pass.visit(instruction);
            }
            while (!pass.unseen.isEmpty()) {
                pass.complete(pass.unseen.firstIntKey());
            }
        }
        pass.substitution.apply();
    }

    private void visit(int instruction) {
        Opcode opcode = body.opcode(instruction);
        for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
            int operand = body.operand(instruction, i);
            if (unseen.containsKey(operand) && opcode == Opcode.STRUCT_SET && i == 0) {
                unseen.get(operand).add(instruction);
            } else if (unseen.containsKey(operand)) {
                complete(operand);
            }
        }
        if (opcode == Opcode.STRUCT_NEW || opcode == Opcode.STRUCT_NEW_DEFAULT) {
            unseen.put(instruction, new IntArrayList());
        }
    }

    private void complete(int allocation) {
        IntArrayList assignments = unseen.remove(allocation);
        int count = declarations.fields((int) body.immediate(allocation)).size();
        boolean isDefault = body.opcode(allocation) == Opcode.STRUCT_NEW_DEFAULT;
        if (assignments.isEmpty() || (isDefault && count > DEFAULTS_PER_ASSIGNMENT * assignments.size())) {
            return;
        }
        body.setCurrentLocation(body.location(allocation));
        int whole = body.create(Opcode.STRUCT_NEW, body.type(allocation), count, body.immediate(allocation), 0);
        body.insertBefore(assignments.topInt(), whole);
        for (int field = 0; field < count; field++) {
            body.setOperand(whole, field, Fields.initial(body, declarations, allocation, field, whole));
        }
        for (int assignment : assignments) {
            body.setOperand(whole, (int) body.extra(assignment), body.operand(assignment, 1));
            body.remove(assignment);
        }
        body.remove(allocation);
        substitution.replace(allocation, whole);
    }
}
