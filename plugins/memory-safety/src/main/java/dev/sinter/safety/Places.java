package dev.sinter.safety;

import dev.sinter.plugin.Function;
import dev.sinter.plugin.SourceLine;
import dev.sinter.plugin.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the places in one function's source that a report may show. An <em>entry</em>, on the stack of calls or in a
 * site, has the function's number in its low bits, and above those the place's, from 1, or else 0.
 */
final class Places {
    private final int function;
    private final int shift;
    private final Map<List<SourceLine>, Integer> numbers = new LinkedHashMap<>();

    Places(Support support, Function function) {
        this.function = support.id(function);
        this.shift = support.functionBits();
    }

    /** The entry for no place in particular. */
    int entry() {
        return function;
    }

    int entryFor(Value instruction) {
        List<SourceLine> source = instruction.source();
        if (!source.isEmpty() && numbers.size() < -1 >>> shift) {
            numbers.putIfAbsent(source, numbers.size() + 1);
        }
        return numbers.getOrDefault(source, 0) << shift | function;
    }

    /** In the order of their numbers. */
    List<List<SourceLine>> all() {
        return List.copyOf(numbers.keySet());
    }
}
