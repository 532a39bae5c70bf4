package dev.sinter.wasm.io;

/**
 * How large the parts of modules, object files, DWARF and traces may be. What has no limit here is read without
 * recursion, and costs time and memory in proportion to its bytes.
 */
public final class InputLimits {
    /** An array holds it, with room to spare for sums of offsets. It bounds the output too. */
    public static final int FILE_BYTES = Integer.MAX_VALUE - (1 << 16);

    // Those that engines have agreed on. A value type has room for any type's index, and the rest bound the work that
    // one instruction can cause.
    public static final int TYPES = 1_000_000;
    public static final int PARAMETERS = 1_000;
    public static final int RESULTS = 1_000;
    public static final int FIELDS = 10_000;
    public static final int SUBTYPING_DEPTH = 63;
    public static final int FIXED_ARRAY_LENGTH = 10_000;

    /** In one function, with its parameters. */
    public static final int LOCALS = 50_000;

    // Each of these takes a hundred times the memory that it takes in a file.
    public static final int SECTIONS = 1_000_000;
    public static final int SECTION_ENTRIES = 10_000_000;
    public static final int BODY_BYTES = 1 << 26;
    public static final int BLOCK_DEPTH = 1_000_000;

    /** Of the calls that a compiler inlined. It bounds the work on each place in the sources. */
    public static final int INLINING_DEPTH = 1024;

    /** In one entry of DWARF. It bounds the work of finding one. */
    public static final int DWARF_ATTRIBUTES = 256;

    /** Entries may share what they refer to, and so have the same bytes read many times. */
    public static final int DWARF_STEPS_PER_BYTE = 16;

    /** In one chunk of a trace, which is read whole. */
    public static final int TRACE_NAME_BYTES = 1 << 28;

    public static final String REMEDY = "if the file is not damaged, have its producer split that into smaller parts";

    private InputLimits() {}

    /**
     * How many locals so much code may declare, and how many values its calls, blocks, branches and objects may take or
     * give. A few bytes can stand for thousands of either, and each costs as much as an instruction.
     */
    public static long values(long codeBytes) {
        return 1_000_000 + 10 * codeBytes;
    }

    /** Refuses an input that has too many things at an offset. */
    public static void check(Source source, int offset, String things, long count, long limit) {
        if (count > limit) {
            throw source.error(offset, excess(things, count, limit), REMEDY);
        }
    }

    public static String excess(String things, long count, long limit) {
        return count + " " + things + " are over the limit of " + limit;
    }
}
