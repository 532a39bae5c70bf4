package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Variables;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * Copies blocks of a reducible graph. A copied value has several definitions, so it is treated as a variable until
 * {@link #finish} restores the SSA form.
 */
final class BlockCopier {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Variables variables;

    /** One more than the variable that each original value or copy defines, or zero. */
    private int[] variablesOf;

    /** The latest copy of each original value. */
    private final int[] copies;

    BlockCopier(Body body) {
        this.body = body;
        variables = new Variables(body);
        variablesOf = new int[body.valueCount()];
        copies = new int[body.valueCount()];
    }

    /** A copy of a block that ends in a jump along one of its edges. */
    int copy(int block, int exit) {
        int copy = body.addBlock();
        for (int i = 0; i < body.parameterCount(block); i++) {
            int parameter = body.parameter(block, i);
            record(parameter, body.addParameter(copy, body.type(parameter)));
        }
        for (int instruction = body.first(block);
                instruction != body.last(block);
                instruction = body.next(instruction)) {
            int twin = body.copy(instruction);
            for (int i = 0; i < body.operandCount(twin); i++) {
                body.setOperand(twin, i, inCopy(body.operand(twin, i), block));
            }
            body.append(copy, twin);
            record(instruction, twin);
        }
        int edge = Edits.appendJump(body, copy, body.target(exit));
        for (int i = 0; i < body.argumentCount(exit); i++) {
            body.addArgument(edge, inCopy(body.argument(exit, i), block));
        }
        return copy;
    }

    private int inCopy(int value, int block) {
        return body.block(value) == block ? copies[value] : value;
    }

    private void record(int original, int copy) {
        copies[original] = copy;
        if (variablesOf[original] == 0) {
            variablesOf[original] = variables.declare(body.type(original)) + 1;
        }
        variablesOf = IntArrays.grow(variablesOf, copy + 1);
        variablesOf[copy] = variablesOf[original];
    }

    void finish() {
        variablesOf = IntArrays.grow(variablesOf, body.valueCount());
        for (int block : body.flow().order()) {
            rewrite(block);
        }
        variables.finish();
    }

    private void rewrite(int block) {
        for (int i = 0; i < body.parameterCount(block); i++) {
            define(block, body.parameter(block, i));
        }
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
                body.setOperand(instruction, i, read(instruction, body.operand(instruction, i)));
            }
            define(block, instruction);
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
                body.setArgument(edge, i, read(body.last(block), body.argument(edge, i)));
            }
        }
    }

    private void define(int block, int value) {
        if (variablesOf[value] != 0) {
            variables.write(block, variablesOf[value] - 1, value);
        }
    }

    /** A constant is made again, so that it is still seen to be one. */
    private int read(int user, int value) {
        if (variablesOf[value] == 0 || body.block(value) == body.block(user)) {
            return value;
        }
        return body.opcode(value).has(Traits.CONSTANT)
                ? Edits.availableAt(body, user, value)
                : variables.read(body.block(user), variablesOf[value] - 1);
    }
}
