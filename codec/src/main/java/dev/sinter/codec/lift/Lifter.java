package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds the SSA form of a valid function in one pass over its code. Locals, and the values that branches carry to
 * labels, become {@link LocalValues}.
 *
 * <p>Given a {@link Rewriter}, it hands over each operation as it comes, and a branch on what turns out to be a
 * constant makes the code on its other side dead.
 */
public final class Lifter {
    private static final int NONE = Body.NONE;

    private final Declarations declarations;
    private final Body body;
    private final InstructionReader in;
    private final Operations stack;
    private final LocalValues variables;
    private final Constructs flow;
    private final TryConstructs tries;
    private final @Nullable Rewriter rewriter;
    private final IntArrayList slots = new IntArrayList();

    /** How many constructs have been opened, and not closed, within dead code. */
    private int deadDepth;

    private final Provenance provenance;
    private final BranchHints hints;
    private final int start;

    /** The next of its stretches, and of its hints. */
    private int stretch;

    private int hint;

    private Lifter(Declarations declarations, FunctionType signature, Code code, Rewriter.@Nullable Factory rewriters) {
        int expectedValues = code.bytes().length() / 3;
        OpenBlocks open = new OpenBlocks();
        this.declarations = declarations;
        body = new Body(signature, expectedValues);
        in = new InstructionReader(code);
        rewriter = rewriters == null ? null : rewriters.open(body, open, expectedValues);
        stack = new Operations(declarations, body, in, code.relocations(), rewriter);
        variables = new LocalValues(body, open);
        flow = new Constructs(body, stack, open, variables, rewriter != null);
        tries = new TryConstructs(body, stack, flow);
        provenance = code.provenance();
        hints = code.hints();
        start = code.bytes().start();
        body.inlinedCalls().addAll(provenance.calls());
    }

    public static Body lift(
            Declarations declarations, FunctionType signature, Code code, Rewriter.@Nullable Factory rewriters) {
        return new Lifter(declarations, signature, code, rewriters).run();
    }

    private Body run() {
        FunctionType signature = body.signature();
        for (int type : in.readLocals(signature.parameters())) {
            variables.declare(type);
        }
        for (int i = 0; i < signature.parameters().length; i++) {
            variables.write(Body.ENTRY, i, body.parameter(Body.ENTRY, i));
        }
        flow.openBlock(new FunctionType(IntArrays.EMPTY_ARRAY, signature.results()));
        while (in.hasMore()) {
            translateNext();
        }
        if (flow.block != NONE) {
            flow.terminate(Opcode.RETURN, signature.results().length);
        }
        variables.finish();
        return body;
    }

    private void translateNext() {
        Opcode opcode = in.next();
        if (stretch < provenance.offsets().length && provenance.offsets()[stretch] == in.offset() - start) {
            body.setCurrentLocation(provenance.locations()[stretch++]);
        }
        int block = flow.block;
        if (block == NONE && skipsDeadCode(opcode)) {
            return;
        }
        if (opcode.has(Traits.CONTROL | Traits.TERMINATES)) {
            translateControl(opcode);
            if (hint < hints.count() && (opcode == Opcode.IF || opcode == Opcode.BR_IF)) {
                applyHint(block);
            }
            return;
        }
        switch (opcode) {
            case LOCAL_GET -> stack.push(variables.read(block, in.index()));
            case LOCAL_SET -> writeLocal(stack.pop());
            case LOCAL_TEE -> writeLocal(stack.peek(0));
            case NOP -> {}
            case STACK_SLOT -> slots.add(stack.append(block, opcode, addressType(), 0, in.bits(), in.alignment()));
            case STACK_ADDRESS -> stack.push(slots.getInt(in.index()));
            case STACK_BEGIN, STACK_END -> stack.append(block, opcode, ValueType.VOID, 1, 0, 0);
            case DROP -> stack.pop();
            case SELECT -> stack.compute(block, opcode, body.type(stack.peek(1)), 3, 0, 0);
            case SELECT_TYPED -> stack.compute(block, Opcode.SELECT, in.list().getInt(0), 3, 0, 0);
            case REF_IS_NULL, REF_AS_NON_NULL, ANY_CONVERT_EXTERN, EXTERN_CONVERT_ANY ->
                stack.compute(block, opcode, resultOn(opcode, body.type(stack.peek(0))), 1, 0, 0);
            case CALL, CALL_INDIRECT, CALL_REF -> tries.call(opcode);
            default -> stack.translate(block, opcode);
        }
    }

    /** A branch that has been folded has left its block open, or with one edge. */
    private void applyHint(int block) {
        while (hint < hints.count() && hints.offset(hint) < in.offset() - start) {
            hint++;
        }
        if (hint < hints.count() && hints.offset(hint) == in.offset() - start && body.successorCount(block) == 2) {
            body.setLikely(body.edge(block, hints.isLikely(hint) ? 0 : 1), true);
        }
    }

    private static int resultOn(Opcode opcode, int reference) {
        return switch (opcode) {
            case REF_IS_NULL -> ValueType.I32;
            case REF_AS_NON_NULL -> ValueType.nonNull(reference);
            case ANY_CONVERT_EXTERN -> ValueType.reference(HeapType.ANY, ValueType.isNullable(reference));
            default -> ValueType.reference(HeapType.EXTERN, ValueType.isNullable(reference));
        };
    }

    private void translateControl(Opcode opcode) {
        switch (opcode) {
            case BLOCK -> flow.openBlock(in.blockType(declarations));
            case LOOP -> flow.openLoop(in.blockType(declarations));
            case IF -> flow.openIf(in.blockType(declarations));
            case ELSE -> flow.startElse(flow.label(0));
            case END -> close(flow.pop(), 0);
            case BR -> flow.jump(flow.label(in.index()));
            case BR_IF -> flow.branch(flow.label(in.index()));
            case BR_TABLE -> flow.dispatch(in.list());
            case RETURN -> flow.terminate(opcode, body.signature().results().length);
            case UNREACHABLE -> flow.terminate(opcode, 0);
            case TRY -> tries.open(in.blockType(declarations), IntArrays.EMPTY_ARRAY);
            case TRY_TABLE -> tries.open(in.blockType(declarations), in.list().toIntArray());
            case CATCH -> tries.startCatch(in.index());
            case CATCH_ALL -> tries.startCatch(InstructionReader.ABSENT);
            case DELEGATE -> close(flow.pop(), in.index());
            case THROW, THROW_REF -> tries.raise(opcode);
            case RETHROW -> tries.rethrow(flow.label(in.index()));
            case BR_ON_NULL, BR_ON_NON_NULL ->
                new CastBranches(body, stack, flow).onNull(flow.label(in.index()), opcode == Opcode.BR_ON_NULL);
            case BR_ON_CAST, BR_ON_CAST_FAIL ->
                new CastBranches(body, stack, flow)
                        .onCast(flow.label(in.index()), opcode == Opcode.BR_ON_CAST, in.secondType());
            default -> {
                stack.translate(flow.block, opcode);
                flow.block = NONE;
            }
        }
    }

    /** An exception that the construct does not catch goes on from within the label at that depth. */
    private void close(Frame frame, int depth) {
        if (frame.thrown == null) {
            flow.close(frame);
        } else {
            tries.close(frame, flow.label(depth));
        }
    }

    private int addressType() {
        return declarations.memoryType(0).limits().addressType();
    }

    private void writeLocal(int value) {
        variables.write(flow.block, in.index(), value);
        if (rewriter != null) {
            rewriter.share(value);
        }
    }

    /** Only what divides or ends a live construct matters in dead code. */
    private boolean skipsDeadCode(Opcode opcode) {
        boolean ends = opcode == Opcode.END || opcode == Opcode.DELEGATE;
        if (ends || opcode == Opcode.ELSE || opcode.isCatch()) {
            if (deadDepth == 0) {
                return false;
            }
            deadDepth -= ends ? 1 : 0;
        } else if (opcode.immediate() == Immediate.BLOCK_TYPE || opcode == Opcode.TRY_TABLE) {
            deadDepth++;
        }
        return true;
    }
}
