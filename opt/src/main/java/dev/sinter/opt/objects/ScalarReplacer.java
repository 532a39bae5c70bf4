package dev.sinter.opt.objects;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Variables;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.Declarations;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;

/**
 * Turns the fields of objects that never escape into variables. Such an object is only read and written, by instructions
 * that name it directly, so each of them means the one that was made last. An array must be short, and have constant
 * indices within its length.
 */
public final class ScalarReplacer {
    /** The name by which it can be skipped. */
    public static final String NAME = "scalars";

    private static final int NONE = Body.NONE;
    private static final int MAX_ELEMENTS = 16;

    private final Body body;
    private final Declarations declarations;
    private final Variables variables;
    private final Substitution reads;

    /** The allocations that qualify so far; later, with the first variable of each. */
    private final Int2IntOpenHashMap replaced = new Int2IntOpenHashMap();

    private ScalarReplacer(Body body, Declarations declarations) {
        this.body = body;
        this.declarations = declarations;
        variables = new Variables(body);
        reads = new Substitution(body);
    }

    /** Returns whether it changed the body. */
    static boolean run(Body body, Declarations declarations) {
        ScalarReplacer pass = new ScalarReplacer(body, declarations);
        int[] order = body.flow().order();
        for (int block : order) {
            pass.survey(block);
        }
        if (pass.replaced.isEmpty() || !body.flow().dominators().isReducible()) {
            return false;
        }
        for (int block : order) {
            for (int instruction = body.first(block), next; instruction != NONE; instruction = next) {
                next = body.next(instruction);
                pass.rewrite(instruction);
            }
        }
        pass.reads.apply();
        pass.variables.finish();
        return true;
    }

    private void survey(int block) {
        for (int user = body.first(block); user != NONE; user = body.next(user)) {
            if (Fields.allocates(body.opcode(user)) && size(user) != NONE) {
                replaced.put(user, NONE);
            }
            for (int i = 0; i < body.operandCount(user); i++) {
                if (replaced.containsKey(body.operand(user, i)) && (i > 0 || part(user) == NONE)) {
                    replaced.remove(body.operand(user, i));
                }
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            for (int argument : Edits.argumentsOf(body, body.edge(block, successor))) {
                replaced.remove(argument);
            }
        }
    }

    /** How many variables an object needs, or NONE. */
    private int size(int allocation) {
        Opcode opcode = body.opcode(allocation);
        if (opcode == Opcode.STRUCT_NEW || opcode == Opcode.STRUCT_NEW_DEFAULT) {
            return declarations.fields((int) body.immediate(allocation)).size();
        }
        if (opcode == Opcode.ARRAY_NEW_FIXED) {
            return body.extra(allocation) <= MAX_ELEMENTS ? (int) body.extra(allocation) : NONE;
        }
        boolean isFilled = opcode == Opcode.ARRAY_NEW || opcode == Opcode.ARRAY_NEW_DEFAULT;
        return isFilled ? below(body.operand(allocation, body.operandCount(allocation) - 1), MAX_ELEMENTS + 1) : NONE;
    }

    /** The field or element that an instruction reads or writes in the allocation that is its first operand, or NONE. */
    private int part(int access) {
        Opcode opcode = body.opcode(access);
        if (Fields.onStruct(opcode)) {
            return (int) body.extra(access);
        }
        return Fields.reads(opcode) || opcode == Opcode.ARRAY_SET
                ? below(body.operand(access, 1), size(body.operand(access, 0)))
                : NONE;
    }

    private int below(int value, int bound) {
        return Constants.isInteger(body, value) && body.immediate(value) >= 0 && body.immediate(value) < bound
                ? (int) body.immediate(value)
                : NONE;
    }

    private void rewrite(int instruction) {
        int block = body.block(instruction);
        body.setCurrentLocation(body.location(instruction));
        if (replaced.containsKey(instruction)) {
            allocate(instruction);
        } else if (body.operandCount(instruction) > 0 && replaced.containsKey(body.operand(instruction, 0))) {
            int variable = replaced.get(body.operand(instruction, 0)) + part(instruction);
            if (Fields.reads(body.opcode(instruction))) {
                reads.replace(
                        instruction, Fields.asRead(body, declarations, instruction, variables.read(block, variable)));
            } else {
                variables.write(
                        block, variable, reads.resolve(body.operand(instruction, body.operandCount(instruction) - 1)));
            }
        } else {
            return;
        }
        body.remove(instruction);
    }

    private void allocate(int allocation) {
        int type = (int) body.immediate(allocation);
        boolean isStructure = declarations.types().get(type).composite() instanceof CompositeType.Struct;
        for (int part = 0; part < size(allocation); part++) {
            int variable = variables.declare(
                    (isStructure ? declarations.fields(type).get(part) : declarations.element(type)).unpacked());
            replaced.put(allocation, variable - part);
            variables.write(
                    body.block(allocation),
                    variable,
                    reads.resolve(Fields.initial(body, declarations, allocation, part, allocation)));
        }
    }
}
