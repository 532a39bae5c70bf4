package dev.sinter.link.resolve;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.DataSymbol.Landmark;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.OptionalLong;

/** Defines the symbols that the linker supplies, once all inputs have had their say. */
final class Builtins {
    private static final String SECTION_START = "__start_";
    private static final String SECTION_STOP = "__stop_";

    private final SymbolTable symbols;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final int addressType;

    private Builtins(SymbolTable symbols, LinkOptions options, Diagnostics diagnostics) {
        this.symbols = symbols;
        this.options = options;
        this.diagnostics = diagnostics;
        this.addressType = options.memory().is64() ? ValueType.I64 : ValueType.I32;
    }

    static void define(List<Unit> units, SymbolTable symbols, LinkOptions options, Diagnostics diagnostics) {
        Builtins builtins = new Builtins(symbols, options, diagnostics);
        builtins.defineEssentials();
        builtins.defineThreadSupport();
        LinkOptions.Dynamic dynamic = options.dynamic();
        if (dynamic != null && dynamic.isMovable()) {
            builtins.defineForLoader(dynamic, units);
        } else {
            builtins.defineLandmarks();
            builtins.defineBases(dynamic != null && Unit.anyIsBitcode(units));
        }
        builtins.defineBoundaries(units);
    }

    private void defineEssentials() {
        reserve(Builtin.CALL_CONSTRUCTORS, SymbolType.function(FunctionType.NOTHING), Builtin.Named.INSTANCE);
        if (!options.isMovable()) {
            reserve(Builtin.STACK_POINTER, global(true), at(Builtin.STACK_POINTER, Landmark.STACK_HIGH)).isKept = true;
        }
        Limits unsized = new Limits(0, OptionalLong.empty(), options.memory().is64(), false);
        SymbolType table = new SymbolType.Table(new TableType(ValueType.FUNCREF, unsized));
        reserve(ObjectFile.FUNCTION_TABLE, table, Builtin.Named.INSTANCE);
    }

    /** Without shared memory there is one thread, and its data stays where layout puts it. */
    private void defineThreadSupport() {
        String base = Builtin.THREAD_BASE;
        if (options.memory().shared()) {
            reserve(base, global(true), new Builtin.Address(new DataSymbol.Absolute(base, 0))).isKept = true;
            FunctionType takesAddress = new FunctionType(new int[] {addressType}, new int[0]);
            reserve(Builtin.INITIALISE_THREAD, SymbolType.function(takesAddress), Builtin.Named.INSTANCE);
        } else if (symbols.find(base) != null) {
            supply(base, global(true), at(base, Landmark.THREAD_DATA_START));
        }
        supplyThreadFact("__tls_size", Landmark.THREAD_DATA_SIZE);
        supplyThreadFact("__tls_align", Landmark.THREAD_DATA_ALIGNMENT);
    }

    private void supplyThreadFact(String name, Landmark landmark) {
        if (options.memory().shared() || symbols.find(name) != null) {
            supply(name, global(false), at(name, landmark));
        }
    }

    private void defineLandmarks() {
        supplyLandmark("__dso_handle", Landmark.DATA_START);
        supplyLandmark("__data_end", Landmark.DATA_END);
        supplyLandmark("__stack_low", Landmark.STACK_LOW);
        supplyLandmark("__stack_high", Landmark.STACK_HIGH);
        supplyLandmark("__global_base", Landmark.DATA_START);
        supplyLandmark("__heap_base", Landmark.HEAP_START);
        supplyLandmark("__heap_end", Landmark.HEAP_END);
        supplyConstant("__wasm_first_page_end", MemoryType.PAGE_SIZE, false);
    }

    /** Position-independent code reads these as globals, and so will a dynamic link's bitcode; other code takes their addresses. */
    private void defineBases(boolean isForBitcode) {
        supplyConstant(Builtin.MEMORY_BASE, 0, isForBitcode);
        supplyConstant(Builtin.TABLE_BASE, options.table().base(), isForBitcode);
    }

    /** The loader owns the stack and the heap, and says where the module's data and table entries lie. */
    private void defineForLoader(LinkOptions.Dynamic dynamic, List<Unit> units) {
        // Code from bitcode names the stack pointer only once it has its frames.
        importGlobal(Builtin.STACK_POINTER, true).isKept = Unit.anyIsBitcode(units);
        importGlobal(Builtin.MEMORY_BASE, false).isKept = true;
        importGlobal(Builtin.TABLE_BASE, false).isKept = true;
        supplyLandmark("__dso_handle", Landmark.DATA_START);
        if (!dynamic.isLibrary()) {
            supplyLandmark("__data_end", Landmark.DATA_END);
        }
    }

    private Symbol importGlobal(String name, boolean mutable) {
        Symbol symbol = reserve(name, global(mutable), Builtin.Named.INSTANCE);
        symbol.builtin = null;
        symbol.isSupplied = true;
        return symbol;
    }

    private void supplyLandmark(String name, Landmark landmark) {
        supply(name, SymbolType.DATA, at(name, landmark));
    }

    private void supplyConstant(String name, long value, boolean mustBeGlobal) {
        boolean isGlobal = mustBeGlobal || symbols.global(name).type.kind() == SymbolType.Kind.GLOBAL;
        supply(
                name,
                isGlobal ? global(false) : SymbolType.DATA,
                new Builtin.Address(new DataSymbol.Absolute(name, value)));
    }

    private void defineBoundaries(List<Unit> units) {
        for (Unit unit : units) {
            for (Piece piece : unit.file().pieces()) {
                if (piece.kind() == SymbolType.Kind.DATA && isIdentifier(piece.name()) && !piece.isThreadLocal()) {
                    supplyBoundary(SECTION_START + piece.name(), piece.name(), false);
                    supplyBoundary(SECTION_STOP + piece.name(), piece.name(), true);
                }
            }
        }
    }

    private void supplyBoundary(String name, String section, boolean isEnd) {
        if (symbols.find(name) != null) {
            supply(name, SymbolType.DATA, new Builtin.Address(new DataSymbol.Boundary(name, section, isEnd)));
        }
    }

    private static boolean isIdentifier(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c != '_' && !(c < 0x80 && (i == 0 ? Character.isLetter(c) : Character.isLetterOrDigit(c)))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** Defines a symbol that no input may define, unless weakly. */
    private Symbol reserve(String name, SymbolType type, Builtin builtin) {
        Symbol symbol = symbols.global(name);
        if (symbol.definition != null && !symbol.definition.isWeak()) {
            diagnostics.error(
                    "duplicate symbol: " + name + "\n  defined by the linker\n  defined in " + symbol.origin(),
                    "the name is reserved; remove that definition");
        }
        symbol.definition = null;
        supply(name, type, builtin);
        return symbol;
    }

    /** Defines a symbol unless an input does. */
    private void supply(String name, SymbolType type, Builtin builtin) {
        Symbol symbol = symbols.global(name);
        if (!symbol.isDefined()) {
            symbol.builtin = builtin;
            symbol.type = type;
            symbol.unit = null;
        }
    }

    private SymbolType global(boolean mutable) {
        return new SymbolType.Global(new GlobalType(addressType, mutable));
    }

    private static Builtin at(String name, Landmark landmark) {
        return new Builtin.Address(new DataSymbol.ByLayout(name, landmark));
    }
}
