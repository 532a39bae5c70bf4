package dev.sinter.link.build;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.link.input.ObjectFile;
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
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gathers what is live in a link into one program, whose addresses are still symbolic. */
public final class ProgramBuilder {
    /** The sections that gather the segments whose names are theirs followed by a dot. */
    private static final List<String> GATHERING_SECTIONS = List.of(".text", ".rodata", ".data", ".bss");

    /** An input's symbol, with the index of the function, global, tag, table or data object that it names. */
    public record Definition(ObjectSymbol entry, int index) {}

    private final Resolution resolution;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final Program program = new Program();
    private final Placement placement;
    private final References references;

    /** Null in a static link. */
    private final @Nullable LoadTimeAddresses loadTime;

    public ProgramBuilder(Resolution resolution, LinkOptions options, Diagnostics diagnostics) {
        this.resolution = resolution;
        this.options = options;
        this.diagnostics = diagnostics;
        this.placement = new Placement(program, resolution);
        LinkOptions.Dynamic dynamic = options.dynamic();
        this.loadTime =
                dynamic == null ? null : new LoadTimeAddresses(program, placement, resolution, dynamic, diagnostics);
        this.references = new References(placement, resolution, options, diagnostics, loadTime);
    }

    /** The program with nothing but its history and its memory. */
    public Program outline() {
        program.history().languages().addAll(resolution.languages());
        program.history().choose(options.optimisation().plugins());
        addMemory();
        return program;
    }

    /** The whole program. The resolution's live parts must be marked, and it must have no errors. */
    public Program build(TargetFeatures features) {
        program.conventions().addAll(EnumSet.range(Convention.READ_ONLY_DATA, Convention.UNUSED_LOW_MEMORY));
        if (mayUseLowMemory(options.memory())) {
            program.conventions().remove(Convention.UNUSED_LOW_MEMORY);
        }
        features.addTo(program);
        program.setHasStackSlots(resolution.hasBitcode());
        outline();
        addImports();
        if (loadTime != null) {
            loadTime.addImports();
        }
        addBuiltins();
        Symbol stackPointer = Objects.requireNonNull(resolution.symbols().find(Builtin.STACK_POINTER));
        if (stackPointer.isLive()) {
            program.setStackPointer(OptionalInt.of(placement.of(stackPointer)));
        }
        Constructors constructors = new Constructors(resolution, placement, diagnostics);
        for (Unit unit : resolution.units()) {
            placePieces(unit);
        }
        for (Unit unit : resolution.units()) {
            fillPieces(unit);
        }
        constructors.write(program, options.memory().is64());
        new Exports(program, placement, constructors, options).add(resolution, features, diagnostics);
        if (loadTime != null) {
            loadTime.write();
        }
        new MemoryInitialisers(program, placement, options.memory(), loadTime).write(references.threadAddresses());
        new CustomSections(program, placement, options, diagnostics).add(resolution.units(), features);
        markKept();
        return program;
    }

    /** The definitions that {@link #build} has put in the program. */
    public List<Definition> definitions() {
        List<Definition> definitions = new ArrayList<>();
        for (Unit unit : resolution.units()) {
            for (int i = 0; i < unit.file().symbols().size(); i++) {
                Symbol symbol = unit.definedBy(i, resolution.symbols());
                if (symbol != null && placement.of(symbol) != Placement.ABSENT) {
                    definitions.add(new Definition(unit.file().symbols().get(i), placement.of(symbol)));
                }
            }
        }
        return definitions;
    }

    /** An export needs no mark, and must have none if the host sees only its wrapper. */
    private void markKept() {
        if (!options.symbols().removesUnreachable()) {
            for (IndexSpace space : List.of(
                    IndexSpace.FUNCTION, IndexSpace.GLOBAL, IndexSpace.TABLE, IndexSpace.TAG, IndexSpace.OBJECT)) {
                program.kept(space).set(0, space.size(program));
            }
        }
        List<Symbol> lent = new ArrayList<>();
        for (Symbol symbol : resolution.symbols().globals()) {
            if ((symbol.isKept() || symbol.isLent())
                    && symbol.builtin() == null
                    && placement.of(symbol) != Placement.ABSENT) {
                if (symbol.isKept() && !symbol.isExported()) {
                    marksFor(symbol).set(placement.of(symbol));
                }
                if (symbol.isLent()) {
                    lent.add(symbol);
                }
            }
        }
        for (Symbol symbol : lent) {
            program.history().loans().add(loanOf(symbol));
        }
        for (Symbol symbol : lent) {
            marksFor(symbol).set(placement.of(symbol));
        }
    }

    private BitSet marksFor(Symbol symbol) {
        Kind kind = symbol.type().kind();
        return program.kept(kind == Kind.DATA ? IndexSpace.OBJECT : IndexSpace.of(kind.external()));
    }

    private History.Loan loanOf(Symbol symbol) {
        int index = placement.of(symbol);
        String function = symbol.type().kind() == Kind.FUNCTION
                ? program.functions().get(index).name()
                : null;
        return new History.Loan(
                symbol.name(),
                Objects.requireNonNullElse(function, symbol.name()),
                marksFor(symbol).get(index));
    }

    /** A host that supplies the memory may keep things there. A large stack gets there only as it overflows. */
    private static boolean mayUseLowMemory(LinkOptions.Memory memory) {
        return memory.importName() != null
                || (memory.stackFirst()
                        ? memory.stackSize() < MemoryType.PAGE_SIZE
                        : memory.globalBase() != 0 && memory.globalBase() < Convention.LOW_MEMORY_SIZE);
    }

    private void addMemory() {
        LinkOptions.Memory memory = options.memory();
        OptionalLong maximum = memory.shared() ? OptionalLong.of(0) : OptionalLong.empty();
        MemoryType unsized = new MemoryType(new Limits(0, maximum, memory.is64(), memory.shared()));
        program.memories().add(new Entity<>(null, unsized, memory.importName(), null));
        if (memory.importName() != null) {
            program.importOrder().add(ExternalType.Kind.MEMORY);
        }
    }

    /** The function table goes first among the imported tables or among the defined ones, to be table 0 if it can. */
    private void addImports() {
        if (options.table().imported()) {
            addFunctionTable(new ImportName("env", ObjectFile.FUNCTION_TABLE));
        }
        for (Symbol symbol : resolution.symbols().globals()) {
            ImportName importName = symbol.importName();
            if (importName != null) {
                placement.set(symbol, placement.add(symbol.name(), symbol.type(), importName, null));
                program.importOrder().add(symbol.type().kind().external());
                if (symbol.type().kind() == Kind.FUNCTION) {
                    program.functions().getLast().setPromises(symbol.promises());
                }
            }
        }
        if (!options.table().imported()) {
            addFunctionTable(null);
        }
    }

    private void addFunctionTable(@Nullable ImportName importName) {
        Symbol symbol = Objects.requireNonNull(resolution.symbols().find(ObjectFile.FUNCTION_TABLE));
        if (!symbol.isLive()) {
            return;
        }
        int index = placement.add(symbol.name(), symbol.type(), importName, null);
        placement.set(symbol, index);
        program.setIndirectFunctionTable(OptionalInt.of(index));
        if (importName != null) {
            program.importOrder().add(ExternalType.Kind.TABLE);
        }
        for (Unit unit : resolution.units()) {
            if (index != 0 && unit.file().needsTableZero()) {
                diagnostics.error(
                        unit.name() + " expects functions in table 0, but that is the import "
                                + program.tables().getFirst().name(),
                        "rebuild it with -mreference-types, or pass --import-table");
            }
        }
    }

    private void addBuiltins() {
        for (Symbol symbol : resolution.symbols().globals()) {
            if (symbol.builtin() == null || !symbol.isLive()) {
                continue;
            }
            if (symbol.type().kind() == Kind.FUNCTION) {
                placement.set(symbol, placement.add(symbol.name(), symbol.type(), null, null));
            } else if (symbol.type().kind() == Kind.GLOBAL) {
                CodeBuilder value = CodeBuilder.expression(options.memory().is64());
                value.dataAddress(placement.dataSymbol(symbol), RelocationType.Base.ZERO, 0);
                placement.set(symbol, placement.add(symbol.name(), symbol.type(), null, value.finish()));
            }
        }
    }

    /** Every piece needs its index before any relocation can be retargeted. */
    private void placePieces(Unit unit) {
        for (Piece piece : unit.file().pieces()) {
            if (!unit.isLive(piece)) {
                continue;
            }
            int index = piece.kind() == Kind.DATA
                    ? Placement.append(program.dataObjects(), dataObject(unit, piece, Relocations.NONE))
                    : placement.add(piece.name(), piece.type(), null, Code.of(piece.bytes()));
            placement.set(unit, piece, index);
        }
    }

    private void fillPieces(Unit unit) {
        for (Piece piece : unit.file().pieces()) {
            int index = placement.of(unit, piece);
            if (index == Placement.ABSENT) {
                continue;
            }
            if (piece.kind() == Kind.FUNCTION) {
                Code code = new Code(piece.bytes(), references.retarget(unit, piece))
                        .with(piece.provenanceIn(program.sources()));
                program.functions().get(index).setCode(code);
                program.functions().get(index).setOrigin(unit.name());
                program.functions().get(index).setPromises(promisesOf(unit, piece));
            } else if (piece.relocations().count() > 0) {
                program.dataObjects().set(index, dataObject(unit, piece, references.retarget(unit, piece)));
            }
        }
    }

    /** LLVM relies on what the C library's {@code memcpy} and {@code memset} do, so its stack slots can too. */
    private Promises promisesOf(Unit unit, Piece function) {
        int trait = switch (function.name()) {
            case "memcpy", "memmove" -> Promises.COPIES;
            case "memset" -> Promises.FILLS;
            default -> 0;
        };
        Promises own = function.promises();
        if (trait == 0 || !unit.wasExtracted() || !program.hasStackSlots()) {
            return own;
        }
        int address = program.memoryType(0).limits().addressType();
        int[] parameters = {address, trait == Promises.FILLS ? ValueType.I32 : address, address};
        boolean fits =
                SymbolType.signatureOf(function.type()).equals(new FunctionType(parameters, new int[] {address}));
        return fits ? new Promises(own.traits() | trait, own.distinctParameters()) : own;
    }

    private DataObject dataObject(Unit unit, Piece segment, Relocations relocations) {
        String name = segment.name();
        if (segment.isThreadLocal()) {
            int traits = DataObject.THREAD_LOCAL | (segment.isRetained() ? DataObject.RETAINED : 0);
            return new DataObject(
                    name, ".tdata", segment.alignment(), traits, segment.bytes(), relocations, unit.name());
        }
        String family = familyOf(name);
        // A section without a leading dot is the program's own, and its host or its code may count on the order.
        int traits = (segment.isRetained() || !name.startsWith(".") ? DataObject.RETAINED : 0)
                | (family.equals(".rodata") ? DataObject.READ_ONLY : 0)
                | (family.equals(".bss") && relocations.count() == 0 ? DataObject.ZEROED : 0)
                | (segment.holdsStrings() ? DataObject.STRING : 0);
        String section = options.memory().mergesSegments() ? family : name;
        return new DataObject(name, section, segment.alignment(), traits, segment.bytes(), relocations, unit.name());
    }

    private static String familyOf(String segment) {
        for (String section : GATHERING_SECTIONS) {
            if (segment.startsWith(section) && segment.startsWith(".", section.length())) {
                return section;
            }
        }
        return segment;
    }
}
