package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Function;
import dev.sinter.plugin.PluginException;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the functions of each {@link Family}, and makes each a wrapper around an unchecked copy of itself. */
final class Allocators {
    private final Map<Function, Allocator> entries = new LinkedHashMap<>();

    Allocators(Program program, List<Allocator> ofUser) {
        Type address = program.memories().getFirst().addressType();
        Map<String, List<Function>> byName = new HashMap<>();
        for (Function function : program.functions()) {
            if (function.importedAs().isEmpty()) {
                byName.computeIfAbsent(function.name(), _ -> new ArrayList<>()).add(function);
            }
        }
        for (Allocator allocator : Allocator.STANDARD) {
            for (Function function : byName.getOrDefault(allocator.name(), List.of())) {
                if (allocator.fits(function.signature(), address)
                        && function.body().isPresent()) {
                    entries.put(function, allocator);
                }
            }
        }
        for (Allocator allocator : ofUser) {
            List<Function> named = byName.getOrDefault(allocator.name(), List.of());
            for (Function function : named.isEmpty() ? bySourceName(program, allocator.name()) : named) {
                if (!allocator.fits(function.signature(), address)
                        || function.body().isEmpty()) {
                    throw new PluginException(
                            "the allocator " + function.displayName() + " takes "
                                    + function.signature().parameters() + " and gives "
                                    + function.signature().results() + ", or has no code that can be read",
                            "give a role for each parameter, counting any 'this'; a function that allocates must return the block");
                }
                entries.put(function, allocator);
            }
        }
    }

    private static List<Function> bySourceName(Program program, String name) {
        List<Function> found = program.functions().stream()
                .filter(function -> function.displayName().startsWith(name + "("))
                .toList();
        if (found.isEmpty()) {
            throw new PluginException(
                    "the program has no function " + name + " for the option allocator",
                    "check its spelling and that it is called, and keep the compiler from inlining it");
        }
        return found;
    }

    Map<Function, Family> families() {
        Map<Function, Family> families = new LinkedHashMap<>();
        entries.forEach((function, allocator) -> families.put(function, allocator.family()));
        return families;
    }

    boolean findsNone() {
        return pushing().isEmpty();
    }

    /** The wrappers that put themselves on the stack of calls: all that can change the shadow. */
    Set<Function> pushing() {
        return entries.keySet().stream()
                .filter(function -> requireNonNull(entries.get(function)).family() != Family.BULK)
                .collect(Collectors.toSet());
    }

    void wrap(Support support, Unchecked unchecked) {
        Optional<Function> free = find(allocator -> allocator.roles().equals(List.of(Allocator.Role.POINTER)));
        support.useAllocator(find(Allocator::takesAnyBlock).map(unchecked::copyOf), free.map(unchecked::copyOf));
        entries.forEach((function, allocator) ->
                new Wrapper(support, function, allocator, unchecked.copyOf(function)).write(free.isPresent()));
    }

    private Optional<Function> find(Predicate<Allocator> test) {
        return entries.entrySet().stream()
                .filter(entry -> entry.getValue().family() == Family.LIBRARY && test.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
