package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All the units of {@code .debug_info}. An entry may name one in any of them, so each is opened on demand. */
final class Units {
    /** A function's entry names its abstract one, and that its declaration. */
    private static final int MAX_LINKS = 8;

    private final DwarfSections sections;
    private final SourceTable table;
    private final Slice info;
    private final IntArrayList offsets = new IntArrayList();
    private final List<Framed> frames = new ArrayList<>();
    private final List<@Nullable Unit> opened = new ArrayList<>();
    private final Map<Unit, LineProgram> linePrograms = new HashMap<>();
    private final Long2ObjectMap<Abbreviations> abbreviations = new Long2ObjectOpenHashMap<>();

    /** By the offset of the entry that inlined calls name. */
    private final Long2IntMap subprograms = new Long2IntOpenHashMap();

    private final Entry linked = new Entry();

    Units(DwarfSections sections, SourceTable table, Slice info) {
        this.sections = sections;
        this.table = table;
        this.info = info;
    }

    /** If this fails, the units before the fault are still there. */
    void split() {
        for (ByteReader in = info.reader(); in.hasMore(); ) {
            int offset = in.position() - info.start();
            frames.add(Framed.read(in));
            offsets.add(offset);
            opened.add(null);
        }
    }

    int count() {
        return frames.size();
    }

    Unit open(int index) {
        Unit unit = opened.get(index);
        if (unit == null) {
            int offset = offsets.getInt(index);
            unit = new Unit(sections, frames.get(index), offset, info.start() + offset, abbreviations);
            opened.set(index, unit);
        }
        return unit;
    }

    private Unit holder(long reference) {
        int found = Arrays.binarySearch(offsets.elements(), 0, count(), Math.clamp(reference, 0, Integer.MAX_VALUE));
        return open(found >= 0 ? found : -found - 2);
    }

    /** Only for a unit that has one. */
    LineProgram lines(Unit unit) {
        LineProgram lines = linePrograms.get(unit);
        if (lines == null) {
            lines = new LineProgram(unit, table);
            linePrograms.put(unit, lines);
        }
        return lines;
    }

    /** The word for the file that an attribute names, or NONE. */
    int file(Unit unit, Entry entry, int attribute) {
        return entry.has(attribute) && unit.root.has(Attribute.LINE_PROGRAM)
                ? lines(unit).file(entry.value(attribute))
                : NONE;
    }

    /** The subprogram that an entry for a function or an inlined call is an instance of. */
    int subprogram(Unit unit, Entry instance) {
        long origin = unit.reference(instance, Attribute.ABSTRACT_ORIGIN);
        if (origin == Unit.NO_REFERENCE) {
            return declare(unit, instance);
        }
        if (!subprograms.containsKey(origin)) {
            subprograms.put(origin, declare(unit, instance));
        }
        return subprograms.get(origin);
    }

    /** Takes each fact from the first entry that has it. */
    private int declare(Unit first, Entry instance) {
        int file = NONE;
        int line = 0;
        int name = NONE;
        int linkageName = NONE;
        Unit unit = first;
        Entry entry = instance;
        for (int links = 0; links < MAX_LINKS; links++) {
            file = file != NONE ? file : file(unit, entry, Attribute.DECLARATION_FILE);
            line = line > 0 ? line : Math.max(0, (int) entry.value(Attribute.DECLARATION_LINE));
            name = name != NONE ? name : table.addWord(unit.text(entry, Attribute.NAME));
            linkageName = linkageName != NONE ? linkageName : table.addWord(unit.text(entry, Attribute.LINKAGE_NAME));
            long next = unit.reference(
                    entry, entry.has(Attribute.ABSTRACT_ORIGIN) ? Attribute.ABSTRACT_ORIGIN : Attribute.SPECIFICATION);
            if (next == Unit.NO_REFERENCE) {
                break;
            }
            unit = holder(next);
            entry = linked;
            if (!unit.read(unit.entryAt(next), entry)) {
                break;
            }
        }
        return table.addSubprogram(new SourceTable.Subprogram(file, line, name, linkageName));
    }
}
