package dev.sinter.constructors;

import dev.sinter.api.Level;
import dev.sinter.plugin.Assumption;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tries each call in {@code __wasm_call_ctors} in order. One that the interpreter can finish becomes the first value of the
 * data, and goes; the standard passes then remove the code that only it used. One that stays runs later than those that go,
 * so they may touch nothing that it can reach.
 */
public final class Constructors implements Plugin {
    private static final String CALLER = "__wasm_call_ctors";

    /** The host calls these once, and before anything else. */
    private static final Set<String> ENTRIES = Set.of("_start", "_start.command_export", "_initialize");

    /** For speed, a constructor may leave this many more bytes of data than it had of code. */
    private static final int ALLOWANCE = 256;

    /** Sinter makes the one instance. */
    public Constructors() {}

    @Override
    public Program run(Program program, Level level, List<String> passesRun, Context context) {
        Optional<Function> caller = program.function(CALLER)
                .filter(function -> !function.references().isEmpty());
        if (caller.isEmpty() || !startsAlone(program)) {
            return program;
        }
        Optional<List<Member>> earlier = usedBefore(caller.get(), program);
        Optional<Body> body = caller.get().body();
        if (earlier.isPresent() && body.isPresent() && body.get().blocks().size() == 1) {
            evaluate(
                    program,
                    caller.get(),
                    body.get(),
                    earlier.get(),
                    level == Level.OS || level == Level.OZ ? 0 : ALLOWANCE);
        }
        return program;
    }

    /** Whether the data has its first values when the program's entry is called, and only the program reaches it. */
    private static boolean startsAlone(Program program) {
        return program.assumes(Assumption.DISTINCT_OBJECTS)
                && program.start().isEmpty()
                && !program.memories().getFirst().isShared();
    }

    /** What the entry names before it calls the constructors; empty unless they are called just once. */
    private static Optional<List<Member>> usedBefore(Function constructors, Program program) {
        List<Function> callers = usersOf(constructors, program);
        if (callers.size() != 1 || constructors.isAddressTaken() || constructors.isExported()) {
            return Optional.empty();
        }
        Function entry = callers.getFirst();
        List<Value> instructions = entry.body().map(Body::instructions).orElse(List.of());
        List<Value> calls = instructions.stream()
                .filter(value -> value.function().equals(Optional.of(constructors)))
                .toList();
        if (!ENTRIES.contains(entry.name())
                || entry.isAddressTaken()
                || !usersOf(entry, program).isEmpty()
                || calls.size() != 1
                || calls.getFirst().block().loop().isPresent()) {
            return Optional.empty();
        }
        List<Member> used = new ArrayList<>();
        for (Value value : instructions.subList(0, instructions.indexOf(calls.getFirst()))) {
            value.function().ifPresent(used::add);
            value.place().map(Value.Place::data).ifPresent(used::add);
            value.access().flatMap(Value.Access::data).ifPresent(used::add);
        }
        return Optional.of(used);
    }

    private static List<Function> usersOf(Function used, Program program) {
        return program.functions().stream()
                .filter(function -> function.references().contains(used))
                .toList();
    }

    private static void evaluate(Program program, Function caller, Body body, List<Member> earlier, int allowance) {
        Evaluation evaluation = program.newEvaluation();
        Footprint footprint = new Footprint(program, evaluation);
        footprint.forbid(earlier);
        Optional<Heap> heap = Heap.offer(program, evaluation);
        Set<Function> staying = footprint.functionsNeededWithout(caller);
        boolean isChanged = false;
        long balance = 0;
        for (Value call : body.instructions()) {
            if (!call.isCall()) {
                continue;
            }
            Function constructor = call.function().orElseThrow();
            Optional<Evaluation.Outcome> outcome =
                    call.type() == Type.NONE ? evaluation.call(constructor) : Optional.empty();
            List<Function> dying = outcome.map(Evaluation.Outcome::functions).orElse(List.of()).stream()
                    .filter(function -> !staying.contains(function))
                    .toList();
            long gain = dying.stream().mapToLong(Function::size).sum()
                    - outcome.map(Evaluation.Outcome::addedBytes).orElse(0L);
            if (outcome.isPresent() && balance + gain + allowance >= 0) {
                outcome.get().commit();
                call.remove();
                staying.addAll(dying);
                balance += gain;
                isChanged = true;
            } else {
                footprint.forbid(List.of(constructor));
            }
        }
        if (isChanged) {
            caller.setBody(body);
            heap.ifPresent(Heap::keepFromAllocator);
        }
    }
}
