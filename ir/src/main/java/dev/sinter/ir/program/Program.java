package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A whole program, from linked objects or from a finished module. Everything is known by its position in one of these
 * lists, and code refers to it by that index, directly or through a relocation.
 *
 * <p>Imports come first in each list. Linked objects bring data objects and symbols; layout turns those into data
 * segments, and only then do memory 0 and the indirect function table have their sizes.
 *
 * <p>The lists are the program's own and may be edited, though not while functions are being optimised in parallel.
 */
public final class Program implements Declarations {
    private final List<DefinedType> types = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();
    private final List<Entity<TableType>> tables = new ArrayList<>();
    private final List<Entity<MemoryType>> memories = new ArrayList<>();
    private final List<Entity<GlobalType>> globals = new ArrayList<>();
    private final List<Entity<ExternalType.Tag>> tags = new ArrayList<>();
    private final List<ElementSegment> elementSegments = new ArrayList<>();
    private final List<DataSegment> dataSegments = new ArrayList<>();
    private final List<Export> exports = new ArrayList<>();
    private final List<CustomSection> customSections = new ArrayList<>();
    private final Set<Feature> features = EnumSet.of(Feature.MVP);
    private final List<DataObject> dataObjects = new ArrayList<>();
    private final List<DataSymbol> dataSymbols = new ArrayList<>();
    private final List<MetadataSection> metadataSections = new ArrayList<>();
    private final List<ExternalType.Kind> importOrder = new ArrayList<>();
    private final Set<Convention> conventions = EnumSet.noneOf(Convention.class);
    private final BitSet[] kept = new BitSet[IndexSpace.values().length];
    private final NameSection names = new NameSection();
    private final History history = new History();
    private final SourceTable sources = new SourceTable();
    private OptionalInt start = OptionalInt.empty();
    private OptionalInt indirectFunctionTable = OptionalInt.empty();
    private OptionalInt stackPointer = OptionalInt.empty();
    private boolean declaresDataCount;
    private boolean isFullyRelocated;
    private boolean isRenumbered;
    private boolean allowsReorderingData;
    private boolean hasStackSlots;
    private boolean isLaidOut;
    private boolean isLocated;

    public Program() {
        for (int space = 0; space < kept.length; space++) {
            kept[space] = new BitSet();
        }
    }

    @Override
    public List<DefinedType> types() {
        return types;
    }

    public List<Function> functions() {
        return functions;
    }

    public List<Entity<TableType>> tables() {
        return tables;
    }

    public List<Entity<MemoryType>> memories() {
        return memories;
    }

    public List<Entity<GlobalType>> globals() {
        return globals;
    }

    public List<Entity<ExternalType.Tag>> tags() {
        return tags;
    }

    public List<ElementSegment> elementSegments() {
        return elementSegments;
    }

    public List<DataSegment> dataSegments() {
        return dataSegments;
    }

    public List<Export> exports() {
        return exports;
    }

    public List<CustomSection> customSections() {
        return customSections;
    }

    /** The features that the input uses, and so the only ones that the output may use. */
    public Set<Feature> features() {
        return features;
    }

    @Override
    public boolean hasTypedReferences() {
        return features.contains(Feature.GARBAGE_COLLECTION);
    }

    public List<DataObject> dataObjects() {
        return dataObjects;
    }

    /** What the relocations that give a data address target. */
    public List<DataSymbol> dataSymbols() {
        return dataSymbols;
    }

    public List<MetadataSection> metadataSections() {
        return metadataSections;
    }

    /** How the kinds of import interleave. Some hosts supply imports by position. */
    public List<ExternalType.Kind> importOrder() {
        return importOrder;
    }

    /** For linked objects, those that compilers keep; for a finished module, only what the user says. */
    public Set<Convention> conventions() {
        return conventions;
    }

    /** What the user has asked to keep even if nothing refers to it. */
    public BitSet kept(IndexSpace space) {
        return kept[space.ordinal()];
    }

    /** The names of types or of segments, which unlike the rest do not hold their own. */
    public Int2ObjectMap<String> names(NameSection.Space space) {
        return names.names(space);
    }

    /** By type, the encoded names of its fields. */
    public Int2ObjectMap<Slice> fieldNames() {
        return names.fields();
    }

    public History history() {
        return history;
    }

    /** What the positions in its code stand for. */
    public SourceTable sources() {
        return sources;
    }

    /** Whether the {@link Locator} has read its DWARF, so that the sections are needed only while no code moves. */
    public boolean isLocated() {
        return isLocated;
    }

    public void markLocated() {
        isLocated = true;
    }

    /** Whether it comes from a finished module, and so has numbers for addresses and no data objects. */
    public boolean isLaidOut() {
        return isLaidOut;
    }

    public void markLaidOut() {
        isLaidOut = true;
    }

    /** The function that runs at instantiation. */
    public OptionalInt start() {
        return start;
    }

    public void setStart(int function) {
        start = OptionalInt.of(function);
    }

    /** The table that layout fills with the functions whose address is taken. A finished module has none. */
    public OptionalInt indirectFunctionTable() {
        return indirectFunctionTable;
    }

    public void setIndirectFunctionTable(OptionalInt table) {
        indirectFunctionTable = table;
    }

    /** The global below which functions keep their frames in memory 0. A finished module does not say which it is. */
    public OptionalInt stackPointer() {
        return stackPointer;
    }

    public void setStackPointer(OptionalInt global) {
        stackPointer = global;
    }

    /** Whether code may still have stack slots, which no engine knows. The optimiser lays them out in frames. */
    @Override
    public boolean hasStackSlots() {
        return hasStackSlots;
    }

    public void setHasStackSlots(boolean has) {
        hasStackSlots = has;
    }

    /** Whether the module has a data count section, without which code may not name a data segment. */
    public boolean declaresDataCount() {
        return declaresDataCount;
    }

    public void setDeclaresDataCount(boolean declares) {
        declaresDataCount = declares;
    }

    /**
     * Whether every index in code has a relocation, those of locals, labels, fields, memories and heap types apart. Once
     * that is so, whoever writes code keeps it so.
     */
    public boolean isFullyRelocated() {
        return isFullyRelocated;
    }

    public void markFullyRelocated() {
        isFullyRelocated = true;
    }

    /** Whether some index no longer means what it did in the input. */
    public boolean isRenumbered() {
        return isRenumbered;
    }

    public void markRenumbered() {
        isRenumbered = true;
    }

    /** How many functions are imported, and so the index of the first that is not. */
    public int importedFunctionCount() {
        int count = 0;
        while (count < functions.size() && functions.get(count).importName() != null) {
            count++;
        }
        return count;
    }

    /** Whether layout may give data objects other sections and neighbours than their inputs did. */
    public boolean allowsReorderingData() {
        return allowsReorderingData;
    }

    public void allowReorderingData() {
        allowsReorderingData = true;
    }

    /** The relocations of all bodies, initialisers of globals, data objects and metadata sections. */
    public List<Relocations> relocations() {
        List<Relocations> all = new ArrayList<>();
        for (Function function : functions) {
            addRelocations(function.code(), all);
        }
        for (Entity<GlobalType> global : globals) {
            addRelocations(global.initializer(), all);
        }
        for (DataObject object : dataObjects) {
            all.add(object.relocations());
        }
        for (MetadataSection section : metadataSections) {
            all.add(section.relocations());
        }
        return all;
    }

    private static void addRelocations(@Nullable Code code, List<Relocations> all) {
        if (code != null) {
            all.add(code.relocations());
        }
    }

    /** The functions whose address some relocation takes now. It looks at every relocation. */
    public BitSet addressTakenFunctions() {
        BitSet taken = new BitSet(functions.size());
        for (Relocations relocations : relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i).value() == RelocationType.Value.FUNCTION_ADDRESS) {
                    taken.set(relocations.target(i));
                }
            }
        }
        return taken;
    }

    /** What a call through a function's address reaches: itself unless it is a stand-in, whose slot may be empty. */
    public int slotContent(int function) {
        return functions.get(function).isStandIn() ? functions.get(function).slotContent() : function;
    }

    /** Whether any function has such an instruction. It decodes them all. */
    public boolean hasInstruction(Opcode opcode) {
        for (Function function : functions) {
            if (function.hasInstruction(opcode)) {
                return true;
            }
        }
        return false;
    }

    /** The index of a plain function type, which is added if the program lacks it. */
    public int typeIndexFor(FunctionType signature) {
        for (int index = 0; index < types.size(); index++) {
            DefinedType type = types.get(index);
            if (type.isPlain() && signature.equals(type.composite())) {
                return index;
            }
        }
        types.add(DefinedType.plain(signature, types.size()));
        return types.size() - 1;
    }

    @Override
    public int count(ExternalType.Kind kind) {
        return switch (kind) {
            case FUNCTION -> functions.size();
            case TABLE -> tables.size();
            case MEMORY -> memories.size();
            case GLOBAL -> globals.size();
            case TAG -> tags.size();
        };
    }

    @Override
    public int functionTypeIndex(int function) {
        return functions.get(function).typeIndex();
    }

    @Override
    public TableType tableType(int table) {
        return tables.get(table).type();
    }

    @Override
    public MemoryType memoryType(int memory) {
        return memories.get(memory).type();
    }

    @Override
    public GlobalType globalType(int global) {
        return globals.get(global).type();
    }

    @Override
    public int tagTypeIndex(int tag) {
        return tags.get(tag).type().typeIndex();
    }

    @Override
    public int elementSegmentCount() {
        return elementSegments.size();
    }

    @Override
    public int elementSegmentType(int segment) {
        return elementSegments.get(segment).type();
    }

    @Override
    public int dataSegmentCount() {
        return dataSegments.size();
    }
}
