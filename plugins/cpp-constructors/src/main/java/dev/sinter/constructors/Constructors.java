package dev.sinter.constructors;

import dev.sinter.api.Level;
import dev.sinter.plugin.Assumption;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.Program;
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
        Optional<Function> found = program.function(CALLER);
        if (found.isEmpty() || found.get().references().isEmpty() || !startsAlone(program)) {
            return program;
        }
        Function caller = found.get();
        Optional<List<Member>> earlier = usedBefore(caller);
        Optional<Body> body = caller.body();
        if (earlier.isPresent() && body.isPresent() && body.get().blocks().size() == 1) {
            Trial trial = new Trial(program, caller, earlier.get());
            trial.run(body.get(), level == Level.OS || level == Level.OZ ? 0 : ALLOWANCE);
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
    private static Optional<List<Member>> usedBefore(Function constructors) {
        List<Function> callers = constructors.users();
        if (callers.size() != 1 || constructors.isAddressTaken() || constructors.isExported()) {
            return Optional.empty();
        }
        Function entry = callers.getFirst();
        Optional<Body> body = isCalledByHostAlone(entry) ? entry.body() : Optional.empty();
        if (body.isEmpty()) {
            return Optional.empty();
        }
        List<Member> used = new ArrayList<>();
        List<Value> calls = new ArrayList<>();
        for (Value value : body.get().instructions()) {
            if (value.function().equals(Optional.of(constructors))) {
                calls.add(value);
            } else if (calls.isEmpty()) {
                addNamed(value, used);
            }
        }
        return calls.size() == 1 && calls.getFirst().block().loop().isEmpty() ? Optional.of(used) : Optional.empty();
    }

    private static boolean isCalledByHostAlone(Function function) {
        return ENTRIES.contains(function.name())
                && !function.isAddressTaken()
                && function.users().isEmpty();
    }

    private static void addNamed(Value value, List<Member> members) {
        if (value.function().isPresent()) {
            members.add(value.function().get());
        } else if (value.place().isPresent()) {
            members.add(value.place().get().data());
        } else if (value.access().isPresent() && value.access().get().data().isPresent()) {
            members.add(value.access().get().data().get());
        }
    }
}
