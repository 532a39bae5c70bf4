package dev.sinter.link.build;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Builtin;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The addresses that only a dynamic loader knows, after DynamicLinking.md of the tool conventions.
 *
 * <p>Code reads an address from a global. That is imported from {@code GOT.mem} or {@code GOT.func} if another module
 * may define the symbol; otherwise the start function adds it up. Addresses in data are stored by an exported function.
 * With shared memory, {@code __wasm_init_tls} does both again for what is thread-local.
 *
 * <p>An executable at fixed addresses knows its own, so there this concerns only the symbols of other modules.
 */
final class LoadTimeAddresses {
    private static final String RELOCATE_DATA = "__wasm_apply_data_relocs";

    private final Program program;
    private final Placement placement;
    private final Resolution resolution;
    private final LinkOptions.Dynamic options;
    private final Diagnostics diagnostics;
    private final Map<Symbol, Integer> globals = new LinkedHashMap<>();

    /** The imports through which a library calls its own weak functions, even with {@code -Bsymbolic}. */
    private final Map<Symbol, Integer> callees = new HashMap<>();

    private final List<Site> sites = new ArrayList<>();

    private record Site(Unit unit, Piece segment, int relocation) {}

    LoadTimeAddresses(
            Program program,
            Placement placement,
            Resolution resolution,
            LinkOptions.Dynamic options,
            Diagnostics diagnostics) {
        this.program = program;
        this.placement = placement;
        this.resolution = resolution;
        this.options = options;
        this.diagnostics = diagnostics;
    }

    private boolean mayLieElsewhere(Symbol symbol) {
        return symbol.isLeftToLoader() || (symbol.isVisible() && options.isLibrary() && !options.isSymbolic());
    }

    boolean isMovable() {
        return options.isMovable();
    }

    /** Whether the link cannot know the symbol's address. */
    boolean covers(Symbol symbol) {
        return isMovable() || symbol.isLeftToLoader();
    }

    /** Imports have the lowest indices, so this must come before any function or global is defined. */
    void addImports() {
        for (Symbol symbol : resolution.symbols().globals()) {
            ObjectSymbol definition = symbol.definition();
            if (definition != null
                    && definition.isWeak()
                    && symbol.isLive()
                    && symbol.type().kind() == Kind.FUNCTION
                    && symbol.isVisible()
                    && options.isLibrary()) {
                callees.put(
                        symbol,
                        placement.add(symbol.name(), symbol.type(), new ImportName("env", symbol.name()), null));
            }
        }
        for (Unit unit : resolution.units()) {
            for (Piece piece : unit.file().pieces()) {
                if (unit.isLive(piece)) {
                    addImports(unit, piece);
                }
            }
        }
    }

    private void addImports(Unit unit, Piece piece) {
        Relocations relocations = piece.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            if (type.value() != Value.GLOBAL_INDEX && !(piece.kind() == Kind.DATA && isAbsolute(type))) {
                continue;
            }
            Symbol symbol = unit.symbol(relocations.target(i));
            if (symbol.type().kind() != Kind.GLOBAL && mayLieElsewhere(symbol) && !globals.containsKey(symbol)) {
                ImportName name =
                        new ImportName(symbol.type().kind() == Kind.FUNCTION ? "GOT.func" : "GOT.mem", symbol.name());
                SymbolType address = new SymbolType.Global(new GlobalType(addressType(), true));
                globals.put(symbol, placement.add(name.module() + "." + name.field(), address, name, null));
            }
        }
    }

    private static boolean isAbsolute(RelocationType type) {
        return (type.value() == Value.DATA_ADDRESS || type.value() == Value.FUNCTION_ADDRESS)
                && type.base() == Base.ZERO;
    }

    /** Returns whether a relocation of a piece is not layout's to apply. One that no one could apply is an error. */
    boolean takeOver(Unit unit, Piece piece, int relocation) {
        RelocationType type = piece.relocations().type(relocation);
        if (type.value() != Value.DATA_ADDRESS && type.value() != Value.FUNCTION_ADDRESS) {
            return false;
        }
        Symbol symbol = unit.symbol(piece.relocations().target(relocation));
        if (!covers(symbol)) {
            return false;
        }
        if (isAbsolute(type) && piece.kind() == Kind.DATA) {
            return sites.add(new Site(unit, piece, relocation));
        }
        if (isAbsolute(type) || !symbol.isDefined()) {
            diagnostics.error(
                    diagnostics.display(piece.name()) + " in " + unit.name() + " needs the address of "
                            + diagnostics.display(symbol.name()) + " before it is loaded",
                    "compile it with -fPIC, and define all that it declares hidden");
        }
        return false;
    }

    int callee(Symbol function) {
        return callees.getOrDefault(function, placement.of(function));
    }

    int globalFor(Symbol symbol) {
        return globals.computeIfAbsent(symbol, _ -> {
            CodeBuilder zero = CodeBuilder.expression(is64());
            zero.address(0);
            String kind = symbol.type().kind() == Kind.FUNCTION ? "GOT.func.internal." : "GOT.data.internal.";
            return placement.addAddressGlobal(kind + symbol.name(), true, zero.finish());
        });
    }

    /** Adds the two functions, where they have work to do. */
    void write() {
        List<Symbol> internal = internalSymbols();
        // With one thread, its data stays in the module's own area.
        int threadBase = !isMovable() || program.memoryType(0).limits().shared()
                ? Placement.ABSENT
                : placement.ofBuiltin(Builtin.THREAD_BASE);
        if (!internal.isEmpty() || threadBase != Placement.ABSENT) {
            CodeBuilder code = CodeBuilder.body(is64());
            for (Symbol symbol : internal) {
                setGlobal(code, symbol, Base.MODULE);
            }
            if (threadBase != Placement.ABSENT) {
                pushOwnAddress(
                        code,
                        placement.addDataSymbol(
                                new DataSymbol.ByLayout(".tdata", DataSymbol.Landmark.THREAD_DATA_START)),
                        Base.MODULE);
                code.setGlobal(threadBase);
            }
            program.setStart(placement.addFunction("__wasm_apply_global_relocs", FunctionType.NOTHING, code.finish()));
        }
        if (!sites.isEmpty()) {
            CodeBuilder code = CodeBuilder.body(is64());
            sites.forEach(site -> store(code, site, Base.MODULE));
            int function = placement.addFunction(RELOCATE_DATA, FunctionType.NOTHING, code.finish());
            program.exports().add(new Export(RELOCATE_DATA, ExternalType.Kind.FUNCTION, function));
        }
    }

    /** Adds the code that follows the copying of a thread's data to {@code __tls_base}. */
    void relocateThread(CodeBuilder code) {
        for (Symbol symbol : internalSymbols()) {
            if (symbol.isThreadLocal()) {
                setGlobal(code, symbol, Base.THREAD);
            }
        }
        for (Site site : sites) {
            if (site.segment().isThreadLocal()) {
                store(code, site, Base.THREAD);
            }
        }
    }

    private List<Symbol> internalSymbols() {
        return globals.keySet().stream()
                .filter(symbol -> !mayLieElsewhere(symbol))
                .toList();
    }

    private void setGlobal(CodeBuilder code, Symbol symbol, Base threadData) {
        pushAddress(code, symbol, threadData);
        code.setGlobal(globalFor(symbol));
    }

    private void store(CodeBuilder code, Site site, Base base) {
        Relocations relocations = site.segment().relocations();
        int i = site.relocation();
        int size = relocations.type(i).encoding().paddedSize();
        int object = placement.of(site.unit(), site.segment());
        DataSymbol place = new DataSymbol.InObject(site.segment().name(), object, relocations.offset(i), size);
        pushOwnAddress(code, placement.addDataSymbol(place), base);
        pushAddress(code, site.unit().symbol(relocations.target(i)), base);
        if (relocations.addend(i) != 0) {
            code.address(relocations.addend(i));
            code.addAddresses();
        }
        code.add(!is64() ? Opcode.I32_STORE : size == Long.BYTES ? Opcode.I64_STORE : Opcode.I64_STORE32, 0, 0);
    }

    /** {@code threadData} says which copy of a thread-local symbol is meant: the module's own, or the thread's. */
    private void pushAddress(CodeBuilder code, Symbol symbol, Base threadData) {
        if (mayLieElsewhere(symbol)) {
            code.getGlobal(globalFor(symbol));
        } else if (symbol.type().kind() == Kind.FUNCTION) {
            code.getGlobal(placement.ofBuiltin(Builtin.TABLE_BASE));
            code.functionAddress(placement.of(symbol));
            code.addAddresses();
        } else if (symbol.definition() != null && symbol.piece() == null) {
            code.dataAddress(placement.dataSymbol(symbol), Base.ZERO, 0);
        } else {
            pushOwnAddress(code, placement.dataSymbol(symbol), symbol.isThreadLocal() ? threadData : Base.MODULE);
        }
    }

    void pushOwnAddress(CodeBuilder code, int dataSymbol, Base base) {
        if (base == Base.MODULE && !isMovable()) {
            code.dataAddress(dataSymbol, Base.ZERO, 0);
            return;
        }
        code.getGlobal(placement.ofBuiltin(base == Base.THREAD ? Builtin.THREAD_BASE : Builtin.MEMORY_BASE));
        code.dataAddress(dataSymbol, base, 0);
        code.addAddresses();
    }

    private int addressType() {
        return program.memoryType(0).limits().addressType();
    }

    private boolean is64() {
        return program.memoryType(0).limits().is64();
    }
}
