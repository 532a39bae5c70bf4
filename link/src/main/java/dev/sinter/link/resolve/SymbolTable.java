package dev.sinter.link.resolve;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The symbols of a link. Global ones are found by name, and listed in the order of their first mention. */
public final class SymbolTable {
    private final Map<String, Symbol> globals = LinkedHashMap.newLinkedHashMap(1 << 13);
    private int count;

    public @Nullable Symbol find(String name) {
        return globals.get(name);
    }

    public Collection<Symbol> globals() {
        return globals.values();
    }

    /** The number of symbols, local ones included. */
    public int count() {
        return count;
    }

    Symbol global(String name) {
        Symbol symbol = globals.get(name);
        if (symbol == null) {
            symbol = local(name);
            globals.put(name, symbol);
        }
        return symbol;
    }

    Symbol local(String name) {
        return new Symbol(count++, name);
    }
}
