package dev.sinter.opt.objects;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.validate.Subtyping;
import java.util.BitSet;

/**
 * Removes the casts that cannot fail and whose users would take their operand as it is, and the unused reads that cannot
 * trap. A null check also goes if the next effect would trap for the same null.
 */
final class IdleChecks {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Declarations declarations;
    private final Subtyping subtyping;
    private final BitSet isSafe;
    private final int[] uses;
    private final BitSet isNeeded = new BitSet();
    private final Substitution substitution;

    private IdleChecks(Body body, Declarations declarations, Subtyping subtyping, BitSet isSafe) {
        this.body = body;
        this.declarations = declarations;
        this.subtyping = subtyping;
        this.isSafe = isSafe;
        uses = Uses.count(body);
        substitution = new Substitution(body);
    }

    /** Users come before their operands, so that a whole chain can go. */
    static void remove(Body body, Declarations declarations, Subtyping subtyping, BitSet isSafe) {
        IdleChecks pass = new IdleChecks(body, declarations, subtyping, isSafe);
        int[] order = body.flow().order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            pass.visitBlock(order[rank]);
        }
        pass.substitution.apply();
    }

    private void visitBlock(int block) {
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                demand(body.argument(edge, i), body.type(body.parameter(body.target(edge), i)));
            }
        }
        int nextEffect = NONE;
        for (int value = body.last(block), previous; value != NONE; value = previous) {
            previous = body.previous(value);
            if (!remove(value, nextEffect)) {
                demandOperands(value);
                nextEffect = body.opcode(value).has(Traits.OBSERVABLE) ? value : nextEffect;
            }
        }
    }

    private boolean remove(int value, int nextEffect) {
        Opcode opcode = body.opcode(value);
        boolean cannotTrap =
                isSafe.get(value) || (opcode == Opcode.REF_AS_NON_NULL && checksForNull(nextEffect, value));
        if (uses[value] == 0 && (cannotTrap || body.isMovable(value))) {
            for (int i = 0; i < body.operandCount(value); i++) {
                uses[body.operand(value, i)]--;
            }
        } else if (cannotTrap && References.isCast(opcode) && !isNeeded.get(value)) {
            substitution.replace(value, body.operand(value, 0));
            isNeeded.set(body.operand(value, 0));
        } else {
            return false;
        }
        if (cannotTrap && !isSafe.get(value)) {
            inheritLocation(nextEffect, value);
        }
        body.remove(value);
        return true;
    }

    /** The access now traps in the check's place. One of an element may also trap for its own reasons. */
    private void inheritLocation(int access, int check) {
        if (Fields.onStruct(body.opcode(access)) || body.opcode(access) == Opcode.ARRAY_LEN) {
            body.setLocation(access, body.location(check));
        } else {
            body.mergeLocation(access, check);
        }
    }

    /** An access looks at its object before all else. */
    private boolean checksForNull(int access, int check) {
        Opcode opcode = body.opcode(access);
        boolean isAccess = Fields.reads(opcode)
                || opcode == Opcode.STRUCT_SET
                || opcode == Opcode.ARRAY_SET
                || opcode == Opcode.ARRAY_LEN;
        return isAccess && (body.operand(access, 0) == check || body.operand(access, 0) == body.operand(check, 0));
    }

    private void demandOperands(int user) {
        int[] types = null;
        for (int i = 0; i < body.operandCount(user); i++) {
            if (References.isCast(body.opcode(body.operand(user, i)))) {
                types = types == null ? Typing.operandTypes(body, declarations, user) : types;
                demand(body.operand(user, i), types[i]);
            }
        }
    }

    private void demand(int value, int type) {
        if (References.isCast(body.opcode(value)) && !subtyping.matches(body.type(body.operand(value, 0)), type)) {
            isNeeded.set(value);
        }
    }
}
