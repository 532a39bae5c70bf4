package dev.sinter.opt.calls;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Promises;
import dev.sinter.opt.Level;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Chooses the calls to inline, callees first, so that a callee's size includes what it has absorbed. A call that closes
 * a cycle is never chosen, which makes inlining end.
 */
public final class InliningPolicy {
    /** No function grows past this many bytes. Engines compile larger ones slowly, and allocate their registers badly. */
    private static final int MAX_HOST_SIZE = 40_000;

    /** A function's entry in the function section, and the size before its code. */
    private static final int DECLARATION_BYTES = 2;

    /** A function that is called this often will get a one-byte index. */
    private static final int BUSY_CALL_COUNT = 12;

    private static final int ONE_BYTE_INDICES = 128;

    /** The bytes that speed may add to any caller, besides as many as it had. */
    private static final int FREE_GROWTH = 256;

    private static final int NATIVE_FREE_GROWTH = 512;

    /** A larger function that joins its only caller gains no speed, and must compete with it for registers. */
    private static final int MAX_CALLEE_SIZE_FOR_SPEED = 1_500;

    /** The bytes that saving one call is worth at {@code -O3} outside loops, in one, and in a nest. */
    private static final int[] WORTH_AT_O3 = {24, 160, 320};

    private static final int[] WORTH_AT_O2 = {0, 24, 48};

    /** No engine inlines after a native build, and a call also checks the stack and saves registers. */
    private static final int[] NATIVE_WORTH_AT_O3 = {64, 300, 600};

    private static final int[] NATIVE_WORTH_AT_O2 = {24, 160, 320};

    /** What a constant argument is expected to fold away. */
    private static final int CONSTANT_ARGUMENT_BYTES = 8;

    /** Larger stack slots stay in a frame of their own, or the caller's other calls would all run on top of them. */
    private static final int MAX_SLOT_BYTES = 512;

    private final Plan plan;
    private final Survey survey;

    /** The bytes that each function has gained by inlining, and whether that brought loops. */
    private final int[] growth;

    private final long[] absorbedSlotBytes;
    private final BitSet hasLoops = new BitSet();
    private final BitSet isSettled = new BitSet();

    private InliningPolicy(Plan plan) {
        this.plan = plan;
        this.survey = plan.survey;
        this.growth = new int[survey.functionCount()];
        this.absorbedSlotBytes = new long[survey.functionCount()];
    }

    public static void choose(Plan plan) {
        InliningPolicy policy = new InliningPolicy(plan);
        CodeWalk.Visitor settler = (function, _) -> policy.settle(function);
        for (int function : plan.survey.calleesFirst()) {
            CodeWalk.visit(plan.survey.program(), function, settler);
        }
    }

    private void settle(int caller) {
        Summary summary = survey.summary(caller);
        if (summary == null) {
            return;
        }
        List<CallSite> chosen = new ArrayList<>(0);
        int allowance = summary.size + (plan.goal.isNative() ? NATIVE_FREE_GROWTH : FREE_GROWTH);
        hasLoops.set(caller, summary.hasLoops);
        for (CallSite call : summary.calls) {
            Summary callee = survey.summary(call.callee());
            if (callee == null || !isSettled.get(call.callee()) || !isAllowed(caller, call.callee(), callee)) {
                continue;
            }
            int added = callee.inlinedSize + growth[call.callee()] - callSize(call.callee());
            boolean isTooLarge =
                    (plan.goal.isNative() || plan.goal.level() == Level.O3) && added > MAX_CALLEE_SIZE_FOR_SPEED;
            if (isTooLarge || (added > 0 && summary.size + growth[caller] + added > MAX_HOST_SIZE)) {
                continue;
            }
            boolean isFree =
                    savesBytes(call.callee(), callee, added) || promises(call.callee(), Promises.ALWAYS_INLINE);
            if (isFree || (added <= allowance && added <= worthInBytes(caller, call, callee))) {
                allowance -= isFree ? 0 : added;
                absorbedSlotBytes[caller] = Math.max(absorbedSlotBytes[caller], slotBytes(call.callee(), callee));
                // Counting every copy as a byte at least bounds the work by the size.
                growth[caller] += Math.max(added, 1);
                hasLoops.set(caller, hasLoops.get(caller) || hasLoops.get(call.callee()));
                plan.inlinedCounts[call.callee()]++;
                chosen.add(call);
            }
        }
        plan.inlined.set(caller, chosen);
        isSettled.set(caller);
    }

    private boolean promises(int function, int anyOfTraits) {
        return survey.program().functions().get(function).promises().has(anyOfTraits);
    }

    /** Closing a frame would undo what a function that moves the stack pointer for its caller has done. */
    private boolean isAllowed(int caller, int function, Summary callee) {
        long slotBytes = slotBytes(function, callee);
        return !promises(function, Promises.NO_INLINE | Promises.WATCHED)
                && (slotBytes == 0 || !survey.effects().movesStack(caller))
                && (slotBytes <= MAX_SLOT_BYTES || promises(function, Promises.ALWAYS_INLINE));
    }

    /** The calls that a function absorbs follow each other, so their slots share bytes. */
    private long slotBytes(int function, Summary summary) {
        return summary.slotBytes + absorbedSlotBytes[function];
    }

    private int callSize(int callee) {
        return survey.functionCount() <= ONE_BYTE_INDICES || survey.callCount(callee) >= BUSY_CALL_COUNT ? 2 : 3;
    }

    /** Whether the program gets no larger if every call of the function is inlined. */
    private boolean savesBytes(int function, Summary summary, int addedByEach) {
        int removed = survey.isPrivate(function) ? summary.size + growth[function] + DECLARATION_BYTES : 0;
        boolean isOnlyCall = removed > 0 && survey.callCount(function) == 1;
        return isOnlyCall || (long) addedByEach * survey.callCount(function) <= removed;
    }

    /** How much growth the call's time is worth. It hardly counts beside a loop, or on the way to a trap. */
    private int worthInBytes(int caller, CallSite call, Summary callee) {
        Level level = plan.goal.level();
        boolean isCold = promises(caller, Promises.COLD | Promises.SMALL) || promises(call.callee(), Promises.COLD);
        if (level.favoursSize() || !callee.returns || isCold) {
            return 0;
        }
        int[] worth = worthByDepth(level == Level.O3);
        int bytes = worth[Math.min(call.loopDepth(), worth.length - 1)];
        bytes += promises(call.callee(), Promises.INLINE_HINT) ? bytes / 2 : 0;
        int bonus = bytes == 0 ? 0 : CONSTANT_ARGUMENT_BYTES * call.constantArguments();
        return (hasLoops.get(call.callee()) ? bytes / 2 : bytes) + bonus;
    }

    private int[] worthByDepth(boolean isO3) {
        if (plan.goal.isNative()) {
            return isO3 ? NATIVE_WORTH_AT_O3 : NATIVE_WORTH_AT_O2;
        }
        return isO3 ? WORTH_AT_O3 : WORTH_AT_O2;
    }
}
