package dev.sinter.link.build;

import dev.sinter.link.input.LinkingWriter;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.output.Relocator;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Liveness;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.SymbolTable;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins object files into one, for {@code -r}. Every piece stays a piece, so a later link can still drop it; only
 * symbols are resolved, and comdats chosen. The module is written first, and its relocations are then renumbered in place.
 */
public final class PartialLink {
    private static final int ABSENT = Placement.ABSENT;

    private record Part(Unit unit, Piece piece) {}

    /** Custom sections of one name are joined, unless they belong to a comdat. */
    private static final class Joined {
        final String name;
        final List<Part> parts = new ArrayList<>();
        final ByteWriter content = new ByteWriter();
        int ordinal;
        int symbol = ABSENT;

        Joined(String name) {
            this.name = name;
        }
    }

    private final List<Unit> units;
    private final SymbolTable table;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final LinkingWriter linking = new LinkingWriter();
    private final ObjectSpaces spaces;
    private final ObjectSymbols symbols;

    /** Each piece's index among its kind or, for a custom section, its offset in the joined one. */
    private final Map<Piece, Integer> places = new HashMap<>();

    private final List<Part> functions = new ArrayList<>();
    private final List<Part> segments = new ArrayList<>();
    private final List<Joined> sections = new ArrayList<>();
    private final Map<String, Joined> shared = new HashMap<>();
    private final Map<Piece, Joined> homes = new HashMap<>();

    /** The symbols of the functions that trap in place of calls with the wrong signature. */
    private final Map<ObjectSymbol, Integer> traps = new HashMap<>();

    private PartialLink(Resolution resolution, LinkOptions options, Diagnostics diagnostics) {
        this.units = resolution.units();
        this.table = resolution.symbols();
        this.options = options;
        this.diagnostics = diagnostics;
        spaces = new ObjectSpaces(options.memory().is64());
        symbols = new ObjectSymbols(resolution, linking);
    }

    public static byte[] build(
            Resolution resolution, TargetFeatures features, LinkOptions options, Diagnostics diagnostics) {
        return new PartialLink(resolution, options, diagnostics).build(features);
    }

    private byte[] build(TargetFeatures features) {
        addReferences();
        units.forEach(this::addPieces);
        units.forEach(this::addDefinitions);
        WasmModule module = spaces.finish();
        for (Joined section : sections) {
            module.customSections().add(new CustomSection(section.name, section.content.toSlice(), SectionId.DATA));
        }
        byte[] file = ModuleWriter.write(module);
        List<CustomSection> last = relocate(Sections.split(Source.generated(file)));
        units.forEach(this::addGroups);
        last.addFirst(linking.section());
        last.addAll(CustomSections.producers(units));
        last.add(new CustomSection(
                TargetFeaturesSection.NAME, features.sectionOfObject().write(), SectionId.DATA));
        return ModuleWriter.append(file, last);
    }

    /** The function table goes first, since older code takes it to be table 0. */
    private void addReferences() {
        for (boolean isTable : new boolean[] {true, false}) {
            for (Unit unit : units) {
                for (int i = 0; i < unit.file().symbols().size(); i++) {
                    Symbol symbol = unit.symbol(i);
                    if (!symbol.isDefined() && symbol.name().equals(ObjectFile.FUNCTION_TABLE) == isTable) {
                        symbols.addReference(symbol, unit.file().symbols().get(i), spaces);
                    }
                }
            }
        }
    }

    private void addPieces(Unit unit) {
        if (unit.file().bitcode() != null) {
            throw new InputException(
                    unit.name() + " is LLVM bitcode, which -r does not take",
                    "compile it without -flto, or put the files in an archive instead");
        }
        unit.file().types().forEach(spaces::typeIndex);
        for (Piece piece : unit.file().pieces()) {
            if (piece.importName() != null || unit.isDiscarded(piece)) {
                continue;
            }
            if (piece.kind() == Kind.SECTION) {
                addSection(unit, piece);
                continue;
            }
            places.put(piece, spaces.define(piece.type(), piece.bytes(), piece.exportName()));
            if (piece.kind() == Kind.DATA) {
                linking.addSegment(piece);
                segments.add(new Part(unit, piece));
            } else if (piece.kind() == Kind.FUNCTION) {
                functions.add(new Part(unit, piece));
            }
        }
    }

    private void addSection(Unit unit, Piece piece) {
        if (!CustomSections.isCopied(piece, options.output().stripping())) {
            return;
        }
        if (Stripping.isCodeMetadata(piece.name())) {
            diagnostics.advise(
                    "-r drops " + piece.name() + " from " + unit.name(),
                    "to keep it, put the files in an archive instead");
            return;
        }
        boolean isGrouped = unit.file().comdats().stream()
                .anyMatch(comdat -> comdat.pieces().contains(piece));
        Joined home = isGrouped ? null : shared.get(piece.name());
        if (home == null) {
            home = new Joined(piece.name());
            sections.add(home);
        }
        if (!isGrouped) {
            shared.put(piece.name(), home);
        }
        homes.put(piece, home);
        places.put(piece, home.content.size());
        home.parts.add(new Part(unit, piece));
        home.content.bytes(piece.bytes());
    }

    private void addDefinitions(Unit unit) {
        for (int i = 0; i < unit.file().symbols().size(); i++) {
            ObjectSymbol entry = unit.file().symbols().get(i);
            if (unit.miscalls(i)) {
                ObjectSymbol trap = ObjectSymbol.local(References.MISMATCH + entry.name(), entry.type());
                traps.put(
                        entry,
                        symbols.add(
                                trap,
                                spaces.define(entry.type(), CodeBuilder.trap().bytes(), null)));
            }
            Symbol symbol = unit.definedBy(i, table);
            if (symbol != null) {
                symbols.addDefinition(symbol, entry, places.getOrDefault(entry.piece(), 0));
            }
        }
    }

    /** Returns the sections of relocations. */
    private List<CustomSection> relocate(Sections file) {
        List<CustomSection> tables = new ArrayList<>();
        WasmModule written = ModuleReader.read(file);
        int firstCustom = file.all().size() - sections.size();
        for (int i = 0; i < sections.size(); i++) {
            sections.get(i).ordinal = firstCustom + i;
        }
        for (Section section : file.all()) {
            Relocations all = new Relocations(0);
            List<Part> parts = switch (section.id()) {
                case CODE -> functions;
                case DATA -> segments;
                case CUSTOM -> sections.get(section.ordinal() - firstCustom).parts;
                default -> List.of();
            };
            for (int i = 0; i < parts.size(); i++) {
                int start = switch (section.id()) {
                    case CODE -> written.functions().get(i).code().bytes().start();
                    case DATA -> written.data().get(i).bytes().start();
                    default -> section.payload().start() + placeOf(parts.get(i).piece());
                };
                relocate(parts.get(i), start, section.payload(), all);
            }
            if (all.count() > 0) {
                tables.add(LinkingWriter.relocations(section, all));
            }
        }
        return tables;
    }

    /** Each site gets the index that it has in this object, or for an address its addend, so that tools can read it. */
    private void relocate(Part part, int start, Slice section, Relocations all) {
        Unit unit = part.unit();
        Piece piece = part.piece();
        Relocations own = piece.kind() == Kind.SECTION ? unit.file().readRelocations(piece) : piece.relocations();
        for (int i = 0; i < own.count(); i++) {
            RelocationType type = own.type(i);
            int target = targetOf(unit, type.value(), own.target(i));
            long value = own.addend(i);
            if (target != ABSENT) {
                value += type.value() == Value.SECTION_OFFSET
                        ? placeOf(unit.file().symbols().get(own.target(i)).piece())
                        : 0;
                all.add(start - section.start() + own.offset(i), type, target, value);
                value = type.value() == Value.TYPE_INDEX
                        ? target
                        : isIndex(unit, type, own.target(i)) ? symbols.indexAt(target) : value;
            } else if (piece.kind() == Kind.SECTION) {
                value = JoinedSection.tombstone(piece.name(), value);
            } else {
                Liveness.reportDiscarded(unit.symbol(own.target(i)), unit, piece, diagnostics);
            }
            Relocator.writePadded(section.source().bytes(), start + own.offset(i), type.encoding(), value);
        }
    }

    /** A global that holds an address does not exist until a later link makes it. */
    private static boolean isIndex(Unit unit, RelocationType type, int entry) {
        return switch (type.value()) {
            case FUNCTION_INDEX, TAG_INDEX, TABLE_INDEX -> true;
            case GLOBAL_INDEX -> unit.symbol(entry).type().kind() == Kind.GLOBAL;
            default -> false;
        };
    }

    private int targetOf(Unit unit, Value value, int index) {
        if (value == Value.TYPE_INDEX) {
            return spaces.typeIndex(unit.file().types().get(index));
        }
        ObjectSymbol entry = unit.file().symbols().get(index);
        Symbol symbol = unit.symbol(index);
        if (value == Value.SECTION_OFFSET) {
            return symbolOf(homes.get(entry.piece()), entry);
        }
        // A file's DWARF describes its own copy of a function, which is unused if another file's definition won.
        if (value == Value.CODE_OFFSET && entry.isDefined() && !entry.equals(symbol.definition())) {
            return ABSENT;
        }
        return value == Value.FUNCTION_INDEX && unit.miscalls(index)
                ? Objects.requireNonNull(traps.get(entry))
                : symbols.numberOf(symbol);
    }

    private int symbolOf(@Nullable Joined section, ObjectSymbol entry) {
        if (section != null && section.symbol == ABSENT) {
            section.symbol = symbols.add(entry, section.ordinal);
        }
        return section == null ? ABSENT : section.symbol;
    }

    private int placeOf(@Nullable Piece piece) {
        return Objects.requireNonNull(places.get(piece));
    }

    /** Adds the file's constructors, and those of its comdats that won. */
    private void addGroups(Unit unit) {
        for (ObjectFile.Constructor constructor : unit.file().constructors()) {
            if (!unit.isDiscarded(
                    unit.file().symbols().get(constructor.symbol()).piece())) {
                linking.addConstructor(constructor.priority(), symbols.numberOf(unit.symbol(constructor.symbol())));
            }
        }
        for (ObjectFile.Comdat comdat : unit.file().comdats()) {
            List<LinkingWriter.Grouped> members = new ArrayList<>();
            for (Piece piece : comdat.pieces()) {
                Joined home = homes.get(piece);
                if (places.containsKey(piece)) {
                    members.add(new LinkingWriter.Grouped(piece.kind(), home != null ? home.ordinal : placeOf(piece)));
                }
            }
            if (!members.isEmpty()) {
                linking.addComdat(comdat.name(), members);
            }
        }
    }
}
