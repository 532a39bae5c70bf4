package dev.sinter.x64.expand;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.abi.TableRecord;

/**
 * Where each field of an instance's context is. Offsets fall from the instance's address, in the order of how often code
 * reads them: the first 128 bytes take a displacement of one byte.
 */
final class Layout {
    static final int WORD = 8;
    static final int NO_OFFSET = 0;

    /** As engines have agreed. */
    static final int MAX_TABLE_LENGTH = 10_000_000;

    /** How many elements all tables together may grow by: 1 GB of address space. */
    private static final int ROOM_TO_GROW = (1 << 30) / WORD;

    private static final int PAGE = 4096;
    private static final int MAX_BYTES = Integer.MAX_VALUE - PAGE;

    private final Program program;
    private final Restrictions restrictions;
    private int size = Context.HEADER_BYTES;

    private final int[] memories;
    private final int[] memoryBases;
    private final int[] fences;
    private final int[] globalValues;
    private final int[] globalCells;
    private final int[] tables;
    private final int[] elements;
    private final int[] capacities;
    private final int[] descriptors;
    private final int importCells;
    private final int tagCells;
    private final int firstDescriptor;
    private final int[] droppedData;
    private final int[] droppedElements;

    Layout(Program program, Settings settings, Usage usage, Restrictions restrictions) {
        this.program = program;
        this.restrictions = restrictions;
        memories = new int[program.memories().size()];
        memoryBases = new int[memories.length];
        fences = new int[memories.length];
        globalValues = new int[program.globals().size()];
        globalCells = new int[globalValues.length];
        tables = new int[program.tables().size()];
        elements = new int[tables.length];
        capacities = new int[tables.length];
        descriptors = new int[program.functions().size()];
        droppedData = new int[program.dataSegmentCount()];
        droppedElements = new int[program.elementSegmentCount()];

        placeMemories(0, Math.min(1, memories.length));
        placeGlobals(/* mutable= */ true);
        placeMemories(1, memories.length);
        for (int table = 0; table < tables.length; table++) {
            tables[table] = reserve(ownsTable(table) ? TableRecord.BYTES : WORD, WORD);
        }
        placeGlobals(/* mutable= */ false);
        importCells = reserve((long) WORD * program.importedFunctionCount(), WORD);
        tagCells = reserve((long) WORD * program.tags().size(), WORD);
        placeSegments();
        placeFences(settings);
        firstDescriptor = placeDescriptors(usage);
        placeElements(usage);
    }

    private int reserve(long bytes, int alignment) {
        long end = (size + bytes + alignment - 1) & -alignment;
        if (end > MAX_BYTES) {
            throw restrictions.tooLarge("its tables need more than 2 GB");
        }
        size = (int) end;
        return -size;
    }

    private void placeMemories(int from, int to) {
        for (int memory = from; memory < to; memory++) {
            memories[memory] = reserve(ownsMemory(memory) ? MemoryRecord.BYTES : WORD, WORD);
            memoryBases[memory] = ownsMemory(memory) ? memories[memory] + MemoryRecord.BASE : reserve(WORD, WORD);
        }
    }

    private void placeGlobals(boolean mutable) {
        for (int global = 0; global < globalValues.length; global++) {
            GlobalType type = program.globalType(global);
            if (type.mutable() != mutable) {
                continue;
            }
            boolean isImported = program.globals().get(global).importName() != null;
            int bytes = type.type() == ValueType.V128 ? 2 * WORD : WORD;
            globalCells[global] = isImported ? reserve(WORD, WORD) : NO_OFFSET;
            globalValues[global] = isImported && mutable ? NO_OFFSET : reserve(bytes, bytes);
        }
    }

    private void placeSegments() {
        for (int segment = 0; segment < droppedData.length; segment++) {
            droppedData[segment] =
                    cellIfPassive(program.dataSegments().get(segment).mode());
        }
        for (int segment = 0; segment < droppedElements.length; segment++) {
            droppedElements[segment] =
                    cellIfPassive(program.elementSegments().get(segment).mode());
        }
    }

    private int cellIfPassive(SegmentMode mode) {
        return mode == SegmentMode.Inactive.PASSIVE ? reserve(WORD, WORD) : NO_OFFSET;
    }

    private void placeFences(Settings settings) {
        for (int memory = 0; memory < fences.length; memory++) {
            if (Memories.hasFences(program, settings, memory)) {
                fences[memory] = reserve((long) WORD * MemoryRecord.FENCE_COUNT, WORD);
            }
        }
    }

    private int placeDescriptors(Usage usage) {
        for (int function = descriptors.length - 1; function >= 0; function--) {
            if (usage.needsDescriptor(function)) {
                descriptors[function] = reserve(Descriptor.BYTES, Descriptor.BYTES);
            }
        }
        return -size;
    }

    /** Each table that can grow gets an equal share of what those before it have left. */
    private void placeElements(Usage usage) {
        int growing = 0;
        for (int table = 0; table < tables.length; table++) {
            growing += wantedGrowth(table, usage) > 0 ? 1 : 0;
        }
        int room = ROOM_TO_GROW;
        for (int table = 0; table < tables.length; table++) {
            if (ownsTable(table)) {
                int wanted = wantedGrowth(table, usage);
                int growth = wanted == 0 ? 0 : Math.min(wanted, room / growing--);
                room -= growth;
                capacities[table] = (int) program.tableType(table).limits().minimum() + growth;
                elements[table] = reserve((long) WORD * capacities[table], WORD);
            }
        }
    }

    private int wantedGrowth(int table, Usage usage) {
        if (!ownsTable(table) || !usage.mayGrow(table)) {
            return 0;
        }
        Limits limits = program.tableType(table).limits();
        long maximum = limits.maximum().orElse(MAX_TABLE_LENGTH);
        return (int) ((maximum < 0 ? MAX_TABLE_LENGTH : Math.min(maximum, MAX_TABLE_LENGTH)) - limits.minimum());
    }

    int contextBytes() {
        return (size + PAGE - 1) & -PAGE;
    }

    // Memories.

    /** Whether the memory's record is in the context. */
    boolean ownsMemory(int memory) {
        return Memories.isOwned(program, memory);
    }

    boolean isAtInstance(int memory) {
        return memory == 0 && ownsMemory(0);
    }

    /** The record of a memory that the instance owns; otherwise the cell for a pointer to it. */
    int memory(int memory) {
        return memories[memory];
    }

    /** The memory's address: in its record, or else a copy that the initialiser makes. */
    int memoryBase(int memory) {
        return memoryBases[memory];
    }

    /** What {@link MemoryRecord#FENCES} points at, or {@link #NO_OFFSET}. */
    int fences(int memory) {
        return fences[memory];
    }

    // Globals.

    /** An imported global's value is here only if it is immutable, as a copy. */
    int globalValue(int global) {
        return globalValues[global];
    }

    /** The cell for a pointer to an imported global's value. */
    int globalCell(int global) {
        return globalCells[global];
    }

    // Tables.

    /** Whether the table's record and elements are in the context. */
    boolean ownsTable(int table) {
        return program.tables().get(table).importName() == null;
    }

    /** The record of a table that the instance owns; otherwise the cell for a pointer to it. */
    int table(int table) {
        return tables[table];
    }

    int elements(int table) {
        return elements[table];
    }

    int capacity(int table) {
        return capacities[table];
    }

    boolean hasConstantLength(int table) {
        return ownsTable(table)
                && capacities[table] == program.tableType(table).limits().minimum();
    }

    // Functions.

    /** The cell for a pointer to the descriptor of an imported function. */
    int importCell(int function) {
        return importCells + WORD * function;
    }

    /** That of an import leads to the host. */
    int descriptor(int function) {
        return descriptors[function];
    }

    /** Descriptors follow one another in the order of their functions. */
    int firstDescriptor() {
        return firstDescriptor;
    }

    // Tags.

    /** The cell that holds a tag, whether it is imported or defined. */
    int tagCell(int tag) {
        return tagCells + WORD * tag;
    }

    // Segments. One that is passive has a cell for how many items have been dropped: none, or all.

    int droppedData(int segment) {
        return droppedData[segment];
    }

    int droppedElements(int segment) {
        return droppedElements[segment];
    }
}
