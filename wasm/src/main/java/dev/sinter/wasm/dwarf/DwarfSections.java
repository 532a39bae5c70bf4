package dev.sinter.wasm.dwarf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Slice;
import java.util.Map;

/** The sections that are being read. Entries may share what they refer to, so the work on them is counted. */
final class DwarfSections {
    /** Sound DWARF takes about a step for each byte of its entries, and has each of its tables read only once. */
    private static final int STEPS_PER_BYTE_OF_TABLE = InputLimits.DWARF_STEPS_PER_BYTE / 2;

    private final Map<String, Slice> sections;
    private final int codeSize;
    private long steps = 1 << 16;

    DwarfSections(Map<String, Slice> sections, int codeSize) {
        this.sections = sections;
        this.codeSize = codeSize;
        for (Slice section : sections.values()) {
            steps += (long) InputLimits.DWARF_STEPS_PER_BYTE * section.length();
        }
    }

    /** A reader from an offset to the section's end. If there is no such place, the fault is the referrer's. */
    ByteReader at(String name, long offset, ByteReader referrer) {
        Slice section = sections.get(name);
        if (section == null || offset < 0 || offset > section.length()) {
            throw referrer.error(
                    section == null
                            ? "the section " + name + " is missing"
                            : "the offset 0x" + Long.toHexString(offset) + " lies outside " + name);
        }
        return new Slice(section.source(), section.start() + (int) offset, section.end()).reader();
    }

    /** Linkers give the code that they have removed the address 0, or one of the last. */
    boolean isInCode(long address) {
        return address > 0 && address <= codeSize;
    }

    /** For abbreviations and line programs, which take many times their size in memory. */
    void spendOnTable(int bytes, ByteReader place) {
        spend((long) STEPS_PER_BYTE_OF_TABLE * bytes, place);
    }

    void spend(long count, ByteReader place) {
        steps -= count;
        if (steps < 0) {
            throw place.error("entries refer to the same bytes over and over");
        }
    }

    /** Text that ends in a zero byte. */
    String text(ByteReader in) {
        int start = in.position();
        skipText(in);
        return new String(in.source().bytes(), start, in.position() - 1 - start, UTF_8);
    }

    void skipText(ByteReader in) {
        while (in.u8() != 0) {
            spend(1, in);
        }
    }

    /** An unsigned number of so many bytes, the lowest first. */
    static long fixed(ByteReader in, int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value |= (long) in.u8() << (Byte.SIZE * i);
        }
        return value;
    }

    static Slice take(ByteReader in, long length) {
        return in.slice(length < 0 ? -1 : (int) Math.min(length, Integer.MAX_VALUE));
    }
}
