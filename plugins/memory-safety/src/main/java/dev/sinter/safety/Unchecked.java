package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The code of each {@link Family}: its named functions and all that they call directly. What the rest of the program also
 * uses is copied, so that it has a checked version.
 */
final class Unchecked {
    private record Version(Function function, Family family) {}

    private final Survey survey;
    private final Map<Function, Family> entries;

    /** The function that each family runs in place of one of the program's, which may be that one itself. */
    private final Map<Version, Function> versions = new LinkedHashMap<>();

    private final Set<Function> exclusive = new HashSet<>();

    Unchecked(Program program, Survey survey, Map<Function, Family> entries) {
        this.survey = survey;
        this.entries = entries;
        Map<Family, Set<Function>> closures = new EnumMap<>(Family.class);
        Set<Function> all = new HashSet<>();
        for (Family family : Family.values()) {
            closures.put(
                    family,
                    closure(entries.keySet().stream()
                            .filter(entry -> entries.get(entry) == family)
                            .toList()));
            all.addAll(closures.get(family));
        }
        Set<Function> checked = closure(program.functions().stream()
                .filter(function -> !entries.containsKey(function))
                .filter(function -> !all.contains(function) || !survey.isCalledOnlyDirectly(function))
                .toList());
        closures.forEach((family, functions) -> {
            for (Function function : functions) {
                boolean staysInPlace =
                        !entries.containsKey(function) && !checked.contains(function) && exclusive.add(function);
                versions.put(
                        new Version(function, family),
                        staysInPlace
                                ? function
                                : program.addFunction(function.name() + ".unchecked", function.signature()));
            }
        });
    }

    /** Some functions and all that they call, short of the named ones. */
    private Set<Function> closure(List<Function> roots) {
        Set<Function> found = new LinkedHashSet<>(roots);
        for (Deque<Function> pending = new ArrayDeque<>(roots); !pending.isEmpty(); ) {
            for (Function callee : survey.callees(pending.remove())) {
                if (!entries.containsKey(callee) && survey.hasBody(callee) && found.add(callee)) {
                    pending.add(callee);
                }
            }
        }
        return found;
    }

    /** Whether a function of the program is to have no checks. */
    boolean contains(Function function) {
        return entries.containsKey(function) || exclusive.contains(function);
    }

    /** The original code of a named function. */
    Function copyOf(Function entry) {
        return requireNonNull(versions.get(new Version(entry, requireNonNull(entries.get(entry)))));
    }

    /** Gives each version its code. All is read first, since a version may replace what another copies. */
    void rewrite(Support support) {
        Map<Function, Body> bodies = new LinkedHashMap<>();
        versions.forEach((version, target) -> {
            Body body = version.function.body().orElseThrow();
            for (Value instruction : body.instructions()) {
                if (instruction.isCall() && instruction.function().isPresent()) {
                    instruction.setCallee(calleeFor(instruction.function().get(), version.family));
                }
                // Memory that the program can also grow by this function is not the allocator's alone.
                support.followGrowth(instruction, version.family == Family.LIBRARY && target.equals(version.function));
            }
            bodies.put(target, body);
        });
        bodies.forEach(Function::setBody);
    }

    /** A user's allocator gets its memory from the C library as any caller does. */
    private Function calleeFor(Function callee, Family family) {
        return entries.get(callee) == Family.BULK
                ? copyOf(callee)
                : versions.getOrDefault(new Version(callee, family), callee);
    }
}
