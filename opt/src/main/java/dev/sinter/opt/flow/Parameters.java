package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Finds parameters' positions in constant time, however blocks gain and lose them. */
final class Parameters {
    private final Body body;

    /** Where each parameter stood when its block was last looked at. */
    private int[] positions = IntArrays.EMPTY_ARRAY;

    Parameters(Body body) {
        this.body = body;
    }

    int positionOf(int parameter) {
        int block = body.block(parameter);
        int count = body.parameterCount(block);
        positions = IntArrays.grow(positions, body.valueCount());
        if (positions[parameter] >= count || body.parameter(block, positions[parameter]) != parameter) {
            for (int i = 0; i < count; i++) {
                positions[body.parameter(block, i)] = i;
            }
        }
        return positions[parameter];
    }

    /** What an edge passes for a parameter of its target. */
    int argumentFor(int edge, int parameter) {
        return body.argument(edge, positionOf(parameter));
    }

    /** Sends an edge past a jump whose parameters serve nothing else. The caller moves that block's constants. */
    void bypass(int edge) {
        int onward = body.edge(body.target(edge), 0);
        int[] arguments = Edits.argumentsOf(body, onward);
        for (int i = 0; i < arguments.length; i++) {
            if (body.opcode(arguments[i]) == Opcode.PARAMETER && body.block(arguments[i]) == body.target(edge)) {
                arguments[i] = argumentFor(edge, arguments[i]);
            }
        }
        Edits.redirect(body, edge, body.target(onward), arguments);
    }
}
