package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.dwarf.DwarfSections.fixed;

import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Form;
import dev.sinter.wasm.io.ByteReader;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Reads the addresses that an entry covers, less those of code that a linker has removed. */
final class Ranges {
    // The kinds of entry in a list of DWARF 5.
    private static final int END_OF_LIST = 0;
    private static final int INDEXED_BASE = 1;
    private static final int INDEXED_START_END = 2;
    private static final int INDEXED_START_LENGTH = 3;
    private static final int OFFSET_PAIR = 4;
    private static final int BASE = 5;
    private static final int START_END = 6;
    private static final int START_LENGTH = 7;

    private final Unit unit;
    private final DwarfSections sections;
    private final IntArrayList bounds = new IntArrayList(2);

    private Ranges(Unit unit) {
        this.unit = unit;
        this.sections = unit.sections;
    }

    /** The start and the end of each range. */
    static IntArrayList of(Unit unit, Entry entry) {
        Ranges ranges = new Ranges(unit);
        if (entry.has(Attribute.RANGES)) {
            ranges.readList(entry.form(Attribute.RANGES), entry.value(Attribute.RANGES));
        } else if (entry.has(Attribute.HIGH_PC)) {
            long start = unit.address(entry, Attribute.LOW_PC);
            long high = unit.address(entry, Attribute.HIGH_PC);
            ranges.add(start, Unit.isAddress(entry.form(Attribute.HIGH_PC)) ? high : start + high);
        }
        return ranges.bounds;
    }

    private void readList(int form, long value) {
        long base = unit.address(unit.root, Attribute.LOW_PC);
        if (unit.frame.version() < 5) {
            readPairs(sections.at(Dwarf.RANGES, value, unit.place), base);
            return;
        }
        long offset = form != Form.RNGLISTX
                ? value
                : unit.root.value(Attribute.RANGE_LISTS_BASE)
                        + unit.element(Dwarf.RANGE_LISTS, Attribute.RANGE_LISTS_BASE, value, unit.frame.offsetSize());
        readEntries(sections.at(Dwarf.RANGE_LISTS, offset, unit.place), base);
    }

    private void readPairs(ByteReader in, long unitBase) {
        long selectsBase = -1L >>> (Long.SIZE - Byte.SIZE * unit.addressSize);
        for (long base = unitBase; ; ) {
            sections.spend(1, in);
            long start = address(in);
            long end = address(in);
            if (start == 0 && end == 0) {
                return;
            } else if (start == selectsBase) {
                base = end;
            } else {
                addOffsets(base, start, end);
            }
        }
    }

    private void readEntries(ByteReader in, long unitBase) {
        long base = unitBase;
        for (int kind = in.u8(); kind != END_OF_LIST; kind = in.u8()) {
            sections.spend(1, in);
            switch (kind) {
                case INDEXED_BASE -> base = unit.indexedAddress(in.u64());
                case INDEXED_START_END -> add(unit.indexedAddress(in.u64()), unit.indexedAddress(in.u64()));
                case INDEXED_START_LENGTH -> addLength(unit.indexedAddress(in.u64()), in.u64());
                case OFFSET_PAIR -> addOffsets(base, in.u64(), in.u64());
                case BASE -> base = address(in);
                case START_END -> add(address(in), address(in));
                case START_LENGTH -> addLength(address(in), in.u64());
                default -> throw in.error("unknown kind of range " + kind);
            }
        }
    }

    private long address(ByteReader in) {
        return fixed(in, unit.addressSize);
    }

    /** A sum must not wrap around from a removed function's address into the code. */
    private void addOffsets(long base, long start, long end) {
        if (base >= 0 && start >= 0) {
            add(base + start, base + end);
        }
    }

    private void addLength(long start, long length) {
        add(start, start + length);
    }

    private void add(long start, long end) {
        if (sections.isInCode(start) && sections.isInCode(end) && start < end) {
            bounds.add((int) start);
            bounds.add((int) end);
        }
    }
}
