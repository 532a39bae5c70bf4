package dev.sinter.bitcode.llvm;

import org.jspecify.annotations.Nullable;

/**
 * An instruction, an argument or a constant expression. The reader fills it in, perhaps after others have come to refer
 * to it, and has checked that its operands' types suit it.
 *
 * <p>Operands are in the order of LLVM's text, except that a store has its address first and a call its callee last. An
 * {@code invoke} is a call and then a terminator, and a {@code catchret} is a branch.
 */
public final class Instruction implements Value {
    /** The {@link #number} of a constant expression. */
    public static final int CONSTANT = -1;

    /** Where an exception goes that no block of the function takes. */
    public static final int CALLER = -1;

    public static final int NO_UNSIGNED_WRAP = 1;
    public static final int NO_SIGNED_WRAP = 1 << 1;
    public static final int IN_BOUNDS = 1 << 2;
    public static final int VOLATILE = 1 << 3;
    public static final int ATOMIC = 1 << 4;
    public static final int TAIL = 1 << 5;
    public static final int MUST_TAIL = 1 << 6;
    public static final int NO_NANS = 1 << 7;

    private static final Value[] NO_OPERANDS = {};
    private static final int[] NO_INDICES = {};

    /** Dense within its function. */
    public final int number;

    public Op op = Op.ARGUMENT;
    public Type type;
    public Value[] operands = NO_OPERANDS;
    public int flags;
    public int block;

    /** A terminator's targets, a switch's default first and a pad to unwind to last; a phi's predecessors; or the path into an aggregate. */
    public int[] indices = NO_INDICES;

    /** What is allocated or indexed, or the function type of a call. */
    public Type subject = Type.VOID;

    /** The binary logarithm of what an access or a stack variable is aligned to. */
    public int alignment;

    /** The pad in whose handler a call stands. */
    public @Nullable Value funclet;

    public Comparison comparison = Comparison.NEVER;
    public Update update = Update.XCHG;
    public AttributeList attributes = AttributeList.NONE;
    public DebugLocation location = DebugLocation.NONE;

    public Instruction(int number, Type type) {
        this.number = number;
        this.type = type;
    }

    public Instruction define(Op newOp, Value... newOperands) {
        op = newOp;
        operands = newOperands;
        return this;
    }

    @Override
    public Type type() {
        return type;
    }

    public boolean has(int anyOfFlags) {
        return (flags & anyOfFlags) != 0;
    }

    /** The block to which a terminator unwinds, or {@link #CALLER}. */
    public int unwindTarget() {
        boolean unwinds = op == Op.CLEANUPRET
                ? indices.length == 1
                : (op == Op.INVOKE || op == Op.CATCHSWITCH) && indices.length == 2;
        return unwinds ? indices[indices.length - 1] : CALLER;
    }

    public Value callee() {
        return operands[operands.length - 1];
    }

    /** The name of the intrinsic that this calls, without its prefix or types; otherwise empty. */
    public String intrinsic() {
        return op == Op.CALL && callee() instanceof Global function ? function.intrinsic : "";
    }
}
