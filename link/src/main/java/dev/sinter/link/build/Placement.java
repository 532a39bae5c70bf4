package dev.sinter.link.build;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.resolve.Builtin;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.SymbolTable;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the live pieces and symbols of a link their indices in a program, and remembers them. */
final class Placement {
    static final int ABSENT = -1;

    private final Program program;
    private final SymbolTable names;
    private final Map<FunctionType, Integer> types = new HashMap<>();

    /** By unit, then by piece. */
    private final int[][] pieces;

    /** By symbol, for those that no piece defines. */
    private final int[] symbols;

    private final int[] dataSymbols;

    Placement(Program program, Resolution resolution) {
        this.program = program;
        this.names = resolution.symbols();
        this.symbols = table(resolution.symbols().count());
        this.dataSymbols = table(symbols.length);
        this.pieces = new int[resolution.units().size()][];
        for (Unit unit : resolution.units()) {
            pieces[unit.id()] = table(unit.file().pieces().size());
        }
    }

    /** A side table in which everything is {@link #ABSENT}. */
    static int[] table(int size) {
        int[] table = new int[size];
        Arrays.fill(table, ABSENT);
        return table;
    }

    /** The piece's index among its kind or, for a custom section, its offset in the output's section. */
    int of(Unit unit, Piece piece) {
        return pieces[unit.id()][piece.id()];
    }

    void set(Unit unit, Piece piece, int index) {
        pieces[unit.id()][piece.id()] = index;
    }

    /** The index of the function, global, tag, table or data object that a symbol names, or {@link #ABSENT}. */
    int of(Symbol symbol) {
        Piece piece = symbol.piece();
        return piece != null ? of(symbol.unit(), piece) : symbols[symbol.id()];
    }

    /** The same for one of the linker's own symbols. */
    int ofBuiltin(String name) {
        Symbol symbol = names.find(name);
        return symbol == null ? ABSENT : of(symbol);
    }

    void set(Symbol symbol, int index) {
        symbols[symbol.id()] = index;
    }

    int typeIndex(FunctionType signature) {
        Integer index = types.get(signature);
        if (index == null) {
            index = program.types().size();
            program.types().add(DefinedType.plain(signature, index));
            types.put(signature, index);
        }
        return index;
    }

    /** The data symbol for a symbol's address. That of an undefined symbol, even a function, is 0. */
    int dataSymbol(Symbol symbol) {
        if (dataSymbols[symbol.id()] == ABSENT) {
            dataSymbols[symbol.id()] = addDataSymbol(describe(symbol));
        }
        return dataSymbols[symbol.id()];
    }

    private DataSymbol describe(Symbol symbol) {
        if (symbol.builtin() instanceof Builtin.Address address) {
            return address.value();
        }
        ObjectSymbol definition = symbol.definition();
        if (definition == null || definition.piece() == null) {
            return new DataSymbol.Absolute(symbol.name(), definition == null ? 0 : definition.offset());
        }
        return new DataSymbol.InObject(symbol.name(), of(symbol), definition.offset(), definition.size());
    }

    int addDataSymbol(DataSymbol symbol) {
        return append(program.dataSymbols(), symbol);
    }

    /** Defines a function that the linker has written. */
    int addFunction(String name, FunctionType signature, Code code) {
        Function function = new Function(name, typeIndex(signature), null);
        function.setCode(code);
        return append(program.functions(), function);
    }

    /** Defines a global that holds an address. */
    int addAddressGlobal(@Nullable String name, boolean mutable, Code initializer) {
        GlobalType type = new GlobalType(program.memoryType(0).limits().addressType(), mutable);
        return append(program.globals(), new Entity<>(name, type, null, initializer));
    }

    /** Adds a function, global, tag or table, which has no code yet. */
    int add(String name, SymbolType type, @Nullable ImportName importName, @Nullable Code initializer) {
        if (type instanceof SymbolType.Global global) {
            return append(program.globals(), new Entity<>(name, global.type(), importName, initializer));
        }
        if (type instanceof SymbolType.Table table) {
            return append(program.tables(), new Entity<>(name, table.type(), importName, null));
        }
        int typeIndex = typeIndex(SymbolType.signatureOf(type));
        return type.kind() == Kind.FUNCTION
                ? append(program.functions(), new Function(name, typeIndex, importName))
                : append(program.tags(), new Entity<>(name, new ExternalType.Tag(typeIndex), importName, null));
    }

    static <T> int append(List<T> list, T element) {
        list.add(element);
        return list.size() - 1;
    }
}
