package dev.sinter.opt.rulebook;

import dev.sinter.ir.ssa.Body;
import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Opcode;

/** A body as a matcher sees it without an e-graph: each value is a class of its own, and has no facts. */
public abstract class BodyTerms implements Terms {
    protected final Body body;

    /** The instruction before which new values go. */
    protected int position;

    protected BodyTerms(Body body) {
        this.body = body;
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        int count = a == ABSENT ? 0 : b == ABSENT ? 1 : c == ABSENT ? 2 : 3;
        body.setCurrentLocation(body.location(position));
        int value = body.create(Opcode.ofOrdinal(opcodeOrdinal), type, count, immediate, extra);
        for (int i = 0; i < count; i++) {
            body.setOperand(value, i, i == 0 ? a : i == 1 ? b : c);
        }
        body.insertBefore(position, value);
        return value;
    }

    @Override
    public long fact(int value, int component) {
        throw new IllegalStateException("the language lets only the e-graph's rules read a fact");
    }

    @Override
    public int memberCount(int value) {
        return 1;
    }

    @Override
    public int member(int value, int index) {
        return value;
    }

    @Override
    public int opcodeOrdinal(int value) {
        return body.opcode(value).ordinal();
    }

    @Override
    public int operand(int value, int index) {
        return body.operand(value, index);
    }

    @Override
    public long immediate(int value) {
        return body.immediate(value);
    }

    @Override
    public long extra(int value) {
        return body.extra(value);
    }

    @Override
    public int type(int value) {
        return body.type(value);
    }
}
