package dev.sinter.link.input;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.custom.DynamicSection;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.CodeValidator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts an object file into pieces, and has its linking and relocation sections read into them. */
final class ObjectReader {
    static final String LINKING = "linking";

    static final String RELOCATIONS = "reloc.";

    private final Sections sections;
    private final WasmModule module;
    private final ObjectFile file;

    /** The pieces of each kind by their index in the file, imports first. Sections are known by their ordinal. */
    private final Map<Kind, List<Piece>> spaces = new EnumMap<>(Kind.class);

    private ObjectReader(Sections sections) {
        this.sections = sections;
        this.module = ModuleReader.read(sections);
        this.file = new ObjectFile(sections.source().name());
        for (Kind kind : Kind.values()) {
            spaces.put(kind, new ArrayList<>());
        }
    }

    static ObjectFile read(Sections sections) {
        Section linking = sections.findCustom(LINKING);
        if (linking == null) {
            throw notAnObject(sections);
        }
        ObjectReader reader = new ObjectReader(sections);
        reader.readTypes();
        reader.readImports();
        int importedFunctions = reader.space(Kind.FUNCTION).size();
        reader.readDefinitions();
        reader.readExports();
        new LinkingReader(reader.file, reader.spaces).read(linking.payload());
        reader.supplyTableSymbol();
        reader.readRelocations(importedFunctions);
        return reader.file;
    }

    private static InputException notAnObject(Sections sections) {
        String name = sections.source().name();
        if (sections.findCustom(DynamicSection.NAME) != null || sections.findCustom("dylink") != null) {
            return new InputException(
                    name + " is a shared library, which a static link cannot use",
                    "put -Bdynamic before it, or link its static archive instead");
        }
        return new InputException(
                name + " is not an object file: it has no linking section",
                "compile with -c; or, to optimise a finished module, run `sinter opt`");
    }

    private void readTypes() {
        for (DefinedType type : module.types()) {
            if (!(type.composite() instanceof FunctionType signature) || type.groupSize() != 1) {
                throw error(SectionId.TYPE, "an object file may define plain function types only");
            }
            requireSelfContained(SectionId.TYPE, signature.parameters());
            requireSelfContained(SectionId.TYPE, signature.results());
            file.types.add(signature);
        }
    }

    /** No relocation reaches into a value type, so one that holds a type index would be wrong in the output. */
    private void requireSelfContained(SectionId section, int... valueTypes) {
        for (int type : valueTypes) {
            if (ValueType.isReference(type) && !HeapType.isAbstract(ValueType.heapType(type))) {
                throw error(section, "the type " + ValueType.text(type) + " cannot be relocated");
            }
        }
    }

    private void readImports() {
        for (WasmModule.Import entry : module.imports()) {
            if (entry.type() instanceof MemoryType memory) {
                setMemory(memory, SectionId.IMPORT);
            } else {
                add(
                        symbolType(entry.type(), SectionId.IMPORT),
                        Slice.EMPTY,
                        new ImportName(entry.module(), entry.name()));
            }
        }
    }

    private void setMemory(MemoryType memory, SectionId section) {
        if (file.memory != null) {
            throw error(section, "an object file may have one memory only");
        }
        file.memory = memory;
    }

    private void readDefinitions() {
        for (WasmModule.Function function : module.functions()) {
            FunctionType signature = signature(function.typeIndex(), SectionId.FUNCTION);
            add(SymbolType.function(signature), function.code().bytes(), null);
        }
        for (WasmModule.Table table : module.tables()) {
            if (table.initializer() != null) {
                throw error(SectionId.TABLE, "a table's initialiser cannot be relocated");
            }
            add(symbolType(table.type(), SectionId.TABLE), Slice.EMPTY, null);
        }
        for (MemoryType memory : module.memories()) {
            setMemory(memory, SectionId.MEMORY);
        }
        for (ExternalType.Tag tag : module.tags()) {
            add(symbolType(tag, SectionId.TAG), Slice.EMPTY, null);
        }
        for (WasmModule.Global global : module.globals()) {
            add(
                    symbolType(global.type(), SectionId.GLOBAL),
                    global.initializer().bytes(),
                    null);
            checkInitializer(global);
        }
        for (DataSegment segment : module.data()) {
            add(SymbolType.DATA, segment.bytes(), null);
        }
        for (Section section : sections.all()) {
            add(SymbolType.SECTION, section.payload(), null).name = section.name();
        }
        file.sections.addAll(space(Kind.SECTION));
    }

    private static void checkInitializer(WasmModule.Global global) {
        for (InstructionReader in = new InstructionReader(global.initializer()); in.hasMore(); ) {
            Opcode opcode = in.next();
            if (opcode == Opcode.GLOBAL_GET || opcode == Opcode.REF_FUNC) {
                throw in.error(opcode + " in a global's initialiser cannot be relocated");
            }
        }
        new CodeValidator(new Program()).validateConstant(global.type().type(), global.initializer(), 0);
    }

    private void readExports() {
        List<Piece> functions = space(Kind.FUNCTION);
        for (Export export : module.exports()) {
            if (export.kind() == ExternalType.Kind.FUNCTION) {
                if (export.index() < 0 || export.index() >= functions.size()) {
                    throw error(SectionId.EXPORT, "the export " + export.name() + " names an unknown function");
                }
                functions.get(export.index()).exportName = export.name();
            }
        }
    }

    /** Without reference types a compiler imports the function table but gives it no symbol. */
    private void supplyTableSymbol() {
        List<Piece> tables = space(Kind.TABLE);
        if (tables.isEmpty() || tables.getFirst().importName() == null) {
            return;
        }
        for (ObjectSymbol symbol : file.symbols) {
            if (symbol.type().kind() == Kind.TABLE) {
                return;
            }
        }
        Piece table = tables.getFirst();
        int flags = ObjectSymbol.UNDEFINED | ObjectSymbol.NO_STRIP;
        file.symbols.add(new ObjectSymbol(ObjectFile.FUNCTION_TABLE, table.type(), flags, table, 0, 0));
        file.needsTableZero = true;
    }

    private void readRelocations(int importedFunctions) {
        BitSet relocated = new BitSet();
        for (Section section : sections.all()) {
            if (!section.name().startsWith(RELOCATIONS)) {
                continue;
            }
            ByteReader in = section.payload().reader();
            int ordinal = in.u32();
            if (ordinal < 0 || ordinal >= section.ordinal() || relocated.get(ordinal)) {
                throw in.error(section.name() + " is for a section that is unknown or has relocations already");
            }
            relocated.set(ordinal);
            Section target = sections.all().get(ordinal);
            List<Piece> functions = space(Kind.FUNCTION);
            switch (target.id()) {
                case CUSTOM -> space(Kind.SECTION).get(ordinal).unreadRelocations = in.rest();
                case DATA -> new RelocationReader(file, in.rest()).readInto(space(Kind.DATA), target.payload());
                case CODE ->
                    new RelocationReader(file, in.rest())
                            .readInto(functions.subList(importedFunctions, functions.size()), target.payload());
                default -> throw in.error("the " + target.id() + " section cannot have relocations");
            }
        }
    }

    private Piece add(SymbolType type, Slice bytes, @Nullable ImportName importName) {
        Piece piece = new Piece(file.pieces.size(), type, bytes, importName);
        file.pieces.add(piece);
        space(type.kind()).add(piece);
        return piece;
    }

    private List<Piece> space(Kind kind) {
        return Objects.requireNonNull(spaces.get(kind));
    }

    private SymbolType symbolType(ExternalType type, SectionId section) {
        if (type instanceof ExternalType.Function function) {
            return SymbolType.function(signature(function.typeIndex(), section));
        }
        if (type instanceof ExternalType.Tag tag) {
            return new SymbolType.Signed(Kind.TAG, signature(tag.typeIndex(), section));
        }
        if (type instanceof GlobalType global) {
            requireSelfContained(section, global.type());
            return new SymbolType.Global(global);
        }
        TableType table = (TableType) type;
        requireSelfContained(section, table.element());
        return new SymbolType.Table(table);
    }

    private FunctionType signature(int typeIndex, SectionId section) {
        if (typeIndex < 0 || typeIndex >= file.types.size()) {
            throw error(
                    section, "unknown type " + Integer.toUnsignedString(typeIndex) + " in the " + section + " section");
        }
        return file.types.get(typeIndex);
    }

    private InputException error(SectionId section, String cause) {
        return sections.source()
                .error(Objects.requireNonNull(sections.find(section)).payload().start(), cause);
    }
}
