package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/** Turns a branch on a reference into a test, a plain branch, and on either side a cast that cannot fail. */
final class CastBranches {
    /** In place of the type that a reference has on one side: it is null, and is dropped. */
    private static final int DROPPED = ValueType.VOID;

    private final Body body;
    private final Operations stack;
    private final Constructs flow;

    CastBranches(Body body, Operations stack, Constructs flow) {
        this.body = body;
        this.stack = stack;
        this.flow = flow;
    }

    void onNull(Frame label, boolean branchesIfNull) {
        int reference = stack.peek(0);
        stack.compute(flow.block, Opcode.REF_IS_NULL, ValueType.I32, 1, 0, 0);
        split(label, branchesIfNull, reference, DROPPED, ValueType.nonNull(body.type(reference)));
    }

    void onCast(Frame label, boolean branchesIfFit, int type) {
        int reference = stack.peek(0);
        boolean takesNull = ValueType.isNullable(type);
        Opcode test = takesNull ? Opcode.REF_TEST_NULL : Opcode.REF_TEST;
        stack.compute(flow.block, test, ValueType.I32, 1, ValueType.heapType(type), 0);
        int rest = takesNull ? ValueType.nonNull(body.type(reference)) : body.type(reference);
        split(label, branchesIfFit, reference, type, rest);
    }

    private void split(Frame label, boolean branchesIfTrue, int reference, int typeIfTrue, int typeIfFalse) {
        stack.append(flow.block, Opcode.BRANCH, ValueType.VOID, 1, 0, 0);
        int height = stack.height();
        int ifTrue = body.addEdge(flow.block, Body.NONE);
        int ifFalse = body.addEdge(flow.block, Body.NONE);
        flow.follow(branchesIfTrue ? ifTrue : ifFalse);
        pushAs(reference, branchesIfTrue ? typeIfTrue : typeIfFalse);
        flow.jump(label);
        stack.truncate(height);
        flow.follow(branchesIfTrue ? ifFalse : ifTrue);
        pushAs(reference, branchesIfTrue ? typeIfFalse : typeIfTrue);
    }

    private void pushAs(int reference, int type) {
        if (type == DROPPED) {
            return;
        }
        stack.push(reference);
        if (ValueType.nullable(type) != ValueType.nullable(body.type(reference))) {
            Opcode cast = ValueType.isNullable(type) ? Opcode.REF_CAST_NULL : Opcode.REF_CAST;
            stack.append(flow.block, cast, type, 1, ValueType.heapType(type), 0);
        } else if (!ValueType.isNullable(type) && ValueType.isNullable(body.type(reference))) {
            stack.append(flow.block, Opcode.REF_AS_NON_NULL, type, 1, 0, 0);
        }
    }
}
