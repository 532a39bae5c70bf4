package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;

/** The values that a call gives. */
final class Results {
    private Results() {}

    /** The results of these types of a call that ends its block so far, with {@code result} instructions if need be. */
    static int[] pick(Body body, int call, int[] types) {
        if (types.length == 1) {
            return new int[] {call};
        }
        int[] picked = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            picked[i] = body.create(Opcode.RESULT, types[i], 1, i, 0);
            body.setOperand(picked[i], 0, call);
            body.append(body.block(call), picked[i]);
        }
        return picked;
    }
}
