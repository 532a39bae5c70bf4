package dev.sinter.wasm.dwarf;

import java.util.Set;

/** The names and numbers that the standard gives. */
public final class Dwarf {
    public static final String INFO = ".debug_info";
    public static final String ABBREVIATIONS = ".debug_abbrev";
    public static final String LINES = ".debug_line";
    static final String STRINGS = ".debug_str";
    static final String LINE_STRINGS = ".debug_line_str";
    static final String STRING_OFFSETS = ".debug_str_offsets";
    static final String ADDRESSES = ".debug_addr";
    static final String RANGES = ".debug_ranges";
    static final String RANGE_LISTS = ".debug_rnglists";

    /** The sections that have a say in lines and inlined frames. */
    public static final Set<String> READ =
            Set.of(INFO, ABBREVIATIONS, LINES, STRINGS, LINE_STRINGS, STRING_OFFSETS, ADDRESSES, RANGES, RANGE_LISTS);

    static final class Tag {
        static final int COMPILE_UNIT = 0x11;
        static final int INLINED_SUBROUTINE = 0x1d;
        static final int SUBPROGRAM = 0x2e;

        private Tag() {}
    }

    static final class Attribute {
        static final int NAME = 0x03;
        static final int LINE_PROGRAM = 0x10;
        static final int LOW_PC = 0x11;
        static final int HIGH_PC = 0x12;
        static final int FOLDER = 0x1b;
        static final int INLINE = 0x20;
        static final int PRODUCER = 0x25;
        static final int ABSTRACT_ORIGIN = 0x31;
        static final int DECLARATION_FILE = 0x3a;
        static final int DECLARATION_LINE = 0x3b;
        static final int SPECIFICATION = 0x47;
        static final int RANGES = 0x55;
        static final int CALL_COLUMN = 0x57;
        static final int CALL_FILE = 0x58;
        static final int CALL_LINE = 0x59;
        static final int LINKAGE_NAME = 0x6e;
        static final int STRING_OFFSETS_BASE = 0x72;
        static final int ADDRESSES_BASE = 0x73;
        static final int RANGE_LISTS_BASE = 0x74;
        static final int SPLIT_FILE = 0x76;
        static final int MIPS_LINKAGE_NAME = 0x2007;
        static final int GNU_SPLIT_FILE = 0x2130;
        static final int GNU_ADDRESSES_BASE = 0x2133;

        private Attribute() {}
    }

    static final class Form {
        static final int ADDR = 0x01;
        static final int BLOCK2 = 0x03;
        static final int BLOCK4 = 0x04;
        static final int DATA2 = 0x05;
        static final int DATA4 = 0x06;
        static final int DATA8 = 0x07;
        static final int STRING = 0x08;
        static final int BLOCK = 0x09;
        static final int BLOCK1 = 0x0a;
        static final int DATA1 = 0x0b;
        static final int FLAG = 0x0c;
        static final int SDATA = 0x0d;
        static final int STRP = 0x0e;
        static final int UDATA = 0x0f;
        static final int REF_ADDR = 0x10;
        static final int REF1 = 0x11;
        static final int REF2 = 0x12;
        static final int REF4 = 0x13;
        static final int REF8 = 0x14;
        static final int REF_UDATA = 0x15;
        static final int INDIRECT = 0x16;
        static final int SEC_OFFSET = 0x17;
        static final int EXPRLOC = 0x18;
        static final int FLAG_PRESENT = 0x19;
        static final int STRX = 0x1a;
        static final int ADDRX = 0x1b;
        static final int REF_SUP4 = 0x1c;
        static final int STRP_SUP = 0x1d;
        static final int DATA16 = 0x1e;
        static final int LINE_STRP = 0x1f;
        static final int REF_SIG8 = 0x20;
        static final int IMPLICIT_CONST = 0x21;
        static final int LOCLISTX = 0x22;
        static final int RNGLISTX = 0x23;
        static final int REF_SUP8 = 0x24;
        static final int STRX1 = 0x25;
        static final int STRX2 = 0x26;
        static final int STRX3 = 0x27;
        static final int STRX4 = 0x28;
        static final int ADDRX1 = 0x29;
        static final int ADDRX2 = 0x2a;
        static final int ADDRX3 = 0x2b;
        static final int ADDRX4 = 0x2c;
        static final int GNU_ADDR_INDEX = 0x1f01;
        static final int GNU_STR_INDEX = 0x1f02;

        private Form() {}
    }

    /** The opcodes of a line program. */
    static final class Line {
        static final int EXTENDED = 0;
        static final int COPY = 1;
        static final int ADVANCE_PC = 2;
        static final int ADVANCE_LINE = 3;
        static final int SET_FILE = 4;
        static final int SET_COLUMN = 5;
        static final int CONST_ADD_PC = 8;
        static final int FIXED_ADVANCE_PC = 9;
        static final int SET_PROLOGUE_END = 10;
        static final int LAST_SPECIAL = 255;

        // These follow EXTENDED and a length.
        static final int END_SEQUENCE = 1;
        static final int SET_ADDRESS = 2;
        static final int DEFINE_FILE = 3;

        private Line() {}
    }

    private Dwarf() {}

    public static boolean isSection(String name) {
        return name.startsWith(".debug_");
    }
}
