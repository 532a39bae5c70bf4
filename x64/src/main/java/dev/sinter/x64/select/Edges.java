package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Jumps, branches and the parameters that they fill. A parameter that nothing reads is left out. */
final class Edges {
    private final Body body;
    private final Draft draft;
    private final Builder builder;
    private final MachineFunction code;
    private final float[] frequencies;
    private final IntArrayList registers = new IntArrayList();

    /** @param frequencies those of the body's edges */
    Edges(Body body, Draft draft, Builder builder, float[] frequencies) {
        this.body = body;
        this.draft = draft;
        this.builder = builder;
        this.code = draft.code();
        this.frequencies = frequencies;
    }

    float frequency(int edge) {
        return frequencies[edge];
    }

    /** Ends the current block with a jump along an edge. */
    void jump(int edge) {
        int target = body.target(edge);
        // The walk comes to the end of a loop before it knows what is read of the parameters.
        boolean isEarly = body.flow().isRetreating(edge);
        registers.clear();
        for (int i = 0; i < body.argumentCount(edge); i++) {
            int parameter = body.parameter(target, i);
            if (isEarly && builder.useCount(parameter) > 0) {
                builder.demand(parameter, Operands.ALL_BITS);
            }
            if (builder.isNeeded(parameter)) {
                int argument = builder.value(body.argument(edge, i), false);
                registers.add(builder.virtualRegister(argument, builder.demandOf(parameter)));
            }
        }
        code.add(Instruction.JUMP, 0);
        code.setSuccessors(draft.currentBlock(), Draft.label(target));
        code.setArguments(draft.currentBlock(), registers.toIntArray());
    }

    /** Makes a block that does nothing but jump along an edge. */
    int split(int edge) {
        int block = draft.startBlock(frequencies[edge]);
        jump(edge);
        return block;
    }

    /** The successor that stands for an edge of a branch. */
    int successor(int edge) {
        int target = body.target(edge);
        return body.flow().predecessorCount(target) == 1 && body.argumentCount(edge) == 0
                ? Draft.label(target)
                : split(edge);
    }

    /** Ends the current block, in which the flags have been set. */
    void branch(Condition condition, int taken, int otherwise) {
        code.setCondition(code.add(Instruction.BRANCH, 0), condition);
        code.setSuccessors(draft.currentBlock(), taken, otherwise);
    }

    /** Gives the current block the parameters of one of the body's. */
    void receive(int block) {
        registers.clear();
        for (int i = 0; i < body.parameterCount(block); i++) {
            if (builder.isNeeded(body.parameter(block, i))) {
                registers.add(Draft.registerOf(body.parameter(block, i)));
            }
        }
        code.setParameters(draft.currentBlock(), registers.toIntArray());
    }
}
