package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a function's blocks can run, which of its instructions matter, and how their results are used. */
final class Usage {
    /** Intrinsics that only tell LLVM's optimiser or a debugger something. Their operands need not be computed. */
    private static final Set<String> REMARKS = Set.of(
            "assume",
            "codeview.annotation",
            "dbg.assign",
            "dbg.declare",
            "dbg.label",
            "dbg.value",
            "donothing",
            "experimental.noalias.scope.decl",
            "fake.use",
            "invariant.end",
            "prefetch",
            "pseudoprobe",
            "sideeffect",
            "var.annotation",
            "va_end");

    private final Procedure procedure;
    private final int[] order;
    private final BitSet isLive = new BitSet();
    private final int[] useCounts;
    private final @Nullable Instruction[] users;

    /** By instruction, how many more of its users want its sign extended than want zeros. */
    private final int[] signVotes;

    private boolean movesStack;
    private boolean hasPads;
    private boolean callsSetjmp;
    private boolean hasPlainLifetimes = true;

    Usage(Procedure procedure, boolean lowersLongJumps) {
        this.procedure = procedure;
        order = reversePostorder();
        useCounts = new int[procedure.size()];
        users = new Instruction[procedure.size()];
        signVotes = new int[procedure.size()];
        List<Instruction> pending = new ArrayList<>();
        for (int block : order) {
            for (Instruction instruction : procedure.blocks().get(block)) {
                hasPads |= instruction.op.isPad();
                callsSetjmp |= lowersLongJumps && LongJumps.isSetjmp(instruction);
                if (isRoot(instruction)) {
                    isLive.set(instruction.number);
                    pending.add(instruction);
                }
            }
        }
        while (!pending.isEmpty()) {
            visit(pending.removeLast(), pending);
        }
    }

    /** The blocks that can run, each after those that dominate it. */
    int[] order() {
        return order;
    }

    boolean isLive(Instruction instruction) {
        return isLive.get(instruction.number);
    }

    @Nullable
    Instruction soleUser(Instruction instruction) {
        return useCounts[instruction.number] == 1 ? users[instruction.number] : null;
    }

    boolean prefersSign(Instruction instruction) {
        return signVotes[instruction.number] > 0;
    }

    /** Whether the function moves the stack pointer itself, as for an array whose length varies. */
    boolean movesStack() {
        return movesStack;
    }

    boolean callsSetjmp() {
        return callsSetjmp;
    }

    boolean hasHandlers() {
        return hasPads || callsSetjmp;
    }

    /** Whether marks of lifetimes can be trusted: each names its variable outright, and no jump goes back past one. */
    boolean hasPlainLifetimes() {
        return hasPlainLifetimes && !callsSetjmp;
    }

    static boolean isLifetime(Instruction instruction) {
        return instruction.intrinsic().startsWith("lifetime.") && instruction.operands.length > 1;
    }

    /** What a mark of a lifetime is about. Before LLVM 22 a size comes first. */
    static Value variableOf(Instruction mark) {
        return mark.operands[mark.operands.length - 2];
    }

    static boolean isFixedVariable(Value value) {
        return value instanceof Instruction instruction
                && instruction.op == Op.ALLOCA
                && instruction.block == 0
                && instruction.operands[0] instanceof Constant.Bits;
    }

    private boolean isRoot(Instruction instruction) {
        String intrinsic = instruction.intrinsic();
        if (intrinsic.isEmpty()) {
            return instruction.op.hasEffect() || instruction.has(Instruction.VOLATILE | Instruction.ATOMIC);
        }
        if (isLifetime(instruction)) {
            hasPlainLifetimes &= !(variableOf(instruction) instanceof Instruction variable) || variable.op == Op.ALLOCA;
            return false;
        }
        Attributes said = ((Global) instruction.callee()).attributes.function();
        boolean onlyReads = said.has(Attributes.READ_NONE) || said.has(Attributes.READ_ONLY);
        return !REMARKS.contains(intrinsic) && (!onlyReads || instruction.type.kind() == Type.Kind.VOID);
    }

    private void visit(Instruction user, List<Instruction> pending) {
        movesStack |= (user.op == Op.ALLOCA && !isFixedVariable(user))
                || user.intrinsic().equals("stackrestore");
        int vote = signVote(user);
        for (Value operand : user.operands) {
            if (operand instanceof Instruction used && used.number != Instruction.CONSTANT) {
                useCounts[used.number]++;
                users[used.number] = user;
                signVotes[used.number] += vote;
                if (!isLive.get(used.number)) {
                    isLive.set(used.number);
                    pending.add(used);
                }
            }
        }
    }

    private static int signVote(Instruction user) {
        return switch (user.op) {
            case SEXT, SITOFP, SDIV, SREM, ASHR -> 1;
            case ZEXT, UITOFP, UDIV, UREM, LSHR, SWITCH -> -1;
            case COMPARE -> user.comparison.isSigned() ? 1 : 0;
            default -> 0;
        };
    }

    private int[] reversePostorder() {
        int[] successorsSeen = new int[procedure.blocks().size()];
        BitSet isReached = new BitSet();
        IntArrayList path = IntArrayList.of(0);
        IntArrayList finished = new IntArrayList();
        while (!path.isEmpty()) {
            int block = path.topInt();
            int[] successors = procedure.terminator(block).indices;
            if (successorsSeen[block] == successors.length) {
                finished.add(path.popInt());
                continue;
            }
            int successor = successors[successorsSeen[block]++];
            if (!isReached.get(successor)) {
                isReached.set(successor);
                path.push(successor);
            }
        }
        return IntArrays.reverse(finished.toIntArray());
    }
}
