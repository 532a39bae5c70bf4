package dev.sinter.link.build;

import dev.sinter.link.input.LinkingWriter;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** The symbol table of an object that is made of others, and the index of what each symbol names. */
final class ObjectSymbols {
    private static final int ABSENT = Placement.ABSENT;

    private final LinkingWriter linking;

    /** By the link's symbol. */
    private final int[] numbers;

    /** By number: the index among its kind. */
    private final IntArrayList indices = new IntArrayList();

    ObjectSymbols(Resolution resolution, LinkingWriter linking) {
        this.linking = linking;
        numbers = Placement.table(resolution.symbols().count());
    }

    /** Its number, or {@link Placement#ABSENT} if it is local to a comdat that another file supplies. */
    int numberOf(Symbol symbol) {
        return numbers[symbol.id()];
    }

    int indexAt(int number) {
        return indices.getInt(number);
    }

    /** Adds an entry that stands for none of the link's symbols. */
    int add(ObjectSymbol entry, int index) {
        indices.add(index);
        return linking.addSymbol(entry, index);
    }

    void addDefinition(Symbol symbol, ObjectSymbol entry, int index) {
        numbers[symbol.id()] = add(symbol.isKept() ? entry.asKept() : entry, index);
    }

    /** {@code entry} is that of any file which refers to it. */
    void addReference(Symbol symbol, ObjectSymbol entry, ObjectSpaces spaces) {
        if (numberOf(symbol) != ABSENT) {
            return;
        }
        boolean isData = symbol.type().kind() == Kind.DATA;
        ObjectSymbol named = new ObjectSymbol(symbol.name(), symbol.type(), entry.flags(), null, 0, 0);
        addDefinition(
                symbol,
                named.asReference(symbol.isOptional(), symbol.isExplicitImport()),
                isData ? 0 : spaces.addImport(symbol.declaredImportName(), symbol.type()));
    }
}
