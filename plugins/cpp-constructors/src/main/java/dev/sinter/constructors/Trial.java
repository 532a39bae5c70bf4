package dev.sinter.constructors;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tries the calls of constructors in order, and removes those whose data is worth the code that goes. */
final class Trial {
    private final Function caller;
    private final Evaluation evaluation;
    private final Footprint footprint;
    private final Optional<Heap> heap;

    /** What stays in any case, and the functions that have been counted as gone. Empty until an outcome needs it. */
    private final Set<Member> counted = new HashSet<>();

    /** The bytes of code that have gone, less those of data that have come. */
    private long balance;

    /** {@code earlier} is what the program names before it calls {@code caller}. */
    Trial(Program program, Function caller, List<Member> earlier) {
        this.caller = caller;
        evaluation = program.newEvaluation();
        footprint = new Footprint(program, evaluation);
        footprint.forbid(earlier);
        heap = Heap.offer(program, evaluation);
    }

    /** Takes the caller's body, and the bytes by which the program may grow. */
    void run(Body body, int allowance) {
        boolean isChanged = false;
        for (Value call : body.instructions()) {
            if (!call.isCall()) {
                continue;
            }
            Function constructor = call.function().orElseThrow();
            if (call.type() == Type.NONE && runNow(constructor, allowance)) {
                call.remove();
                isChanged = true;
            } else {
                footprint.forbid(List.of(constructor));
            }
        }
        if (isChanged) {
            caller.setBody(body);
            if (heap.isPresent()) {
                heap.get().keepFromAllocator();
            }
        }
    }

    /** Returns whether the data now is as the constructor would leave it. */
    private boolean runNow(Function constructor, int allowance) {
        Optional<Evaluation.Outcome> outcome = evaluation.call(constructor);
        if (outcome.isEmpty()) {
            return false;
        }
        if (counted.isEmpty()) {
            counted.addAll(footprint.neededWithout(caller));
        }
        List<Function> dying = new ArrayList<>(outcome.get().functions());
        dying.removeAll(counted);
        long gain = -outcome.get().addedBytes();
        for (Function function : dying) {
            gain += function.size();
        }
        if (balance + gain + allowance < 0) {
            return false;
        }
        outcome.get().commit();
        counted.addAll(dying);
        balance += gain;
        return true;
    }
}
