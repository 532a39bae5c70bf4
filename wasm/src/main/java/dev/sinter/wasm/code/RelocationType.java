package dev.sinter.wasm.code;

/** The relocation types of the WebAssembly object format, in the order of their codes, less the R_WASM_ prefix. */
public enum RelocationType {
    FUNCTION_INDEX_LEB(Value.FUNCTION_INDEX, Encoding.ULEB32),
    TABLE_INDEX_SLEB(Value.FUNCTION_ADDRESS, Encoding.SLEB32),
    TABLE_INDEX_I32(Value.FUNCTION_ADDRESS, Encoding.FIXED32),
    MEMORY_ADDR_LEB(Value.DATA_ADDRESS, Encoding.ULEB32),
    MEMORY_ADDR_SLEB(Value.DATA_ADDRESS, Encoding.SLEB32),
    MEMORY_ADDR_I32(Value.DATA_ADDRESS, Encoding.FIXED32),
    TYPE_INDEX_LEB(Value.TYPE_INDEX, Encoding.ULEB32),
    GLOBAL_INDEX_LEB(Value.GLOBAL_INDEX, Encoding.ULEB32),
    FUNCTION_OFFSET_I32(Value.CODE_OFFSET, Encoding.FIXED32),
    SECTION_OFFSET_I32(Value.SECTION_OFFSET, Encoding.FIXED32),
    TAG_INDEX_LEB(Value.TAG_INDEX, Encoding.ULEB32),
    MEMORY_ADDR_REL_SLEB(Value.DATA_ADDRESS, Encoding.SLEB32, Base.MODULE),
    TABLE_INDEX_REL_SLEB(Value.FUNCTION_ADDRESS, Encoding.SLEB32, Base.MODULE),
    GLOBAL_INDEX_I32(Value.GLOBAL_INDEX, Encoding.FIXED32),
    MEMORY_ADDR_LEB64(Value.DATA_ADDRESS, Encoding.ULEB64),
    MEMORY_ADDR_SLEB64(Value.DATA_ADDRESS, Encoding.SLEB64),
    MEMORY_ADDR_I64(Value.DATA_ADDRESS, Encoding.FIXED64),
    MEMORY_ADDR_REL_SLEB64(Value.DATA_ADDRESS, Encoding.SLEB64, Base.MODULE),
    TABLE_INDEX_SLEB64(Value.FUNCTION_ADDRESS, Encoding.SLEB64),
    TABLE_INDEX_I64(Value.FUNCTION_ADDRESS, Encoding.FIXED64),
    TABLE_NUMBER_LEB(Value.TABLE_INDEX, Encoding.ULEB32),
    MEMORY_ADDR_TLS_SLEB(Value.DATA_ADDRESS, Encoding.SLEB32, Base.THREAD),
    FUNCTION_OFFSET_I64(Value.CODE_OFFSET, Encoding.FIXED64),
    MEMORY_ADDR_LOCREL_I32(Value.DATA_ADDRESS, Encoding.FIXED32, Base.SITE),
    TABLE_INDEX_REL_SLEB64(Value.FUNCTION_ADDRESS, Encoding.SLEB64, Base.MODULE),
    MEMORY_ADDR_TLS_SLEB64(Value.DATA_ADDRESS, Encoding.SLEB64, Base.THREAD),
    FUNCTION_INDEX_I32(Value.FUNCTION_INDEX, Encoding.FIXED32),

    /** No object file has these last two. The optimiser adds them, so that segments can be renumbered. */
    ELEMENT_SEGMENT_LEB(Value.ELEMENT_SEGMENT, Encoding.ULEB32),
    DATA_SEGMENT_LEB(Value.DATA_SEGMENT, Encoding.ULEB32);

    /** What the site receives. A function's address is its slot in the indirect function table. */
    public enum Value {
        FUNCTION_INDEX,
        TYPE_INDEX,
        GLOBAL_INDEX,
        TAG_INDEX,
        TABLE_INDEX,
        ELEMENT_SEGMENT,
        DATA_SEGMENT,
        FUNCTION_ADDRESS,
        DATA_ADDRESS,
        CODE_OFFSET,
        SECTION_OFFSET
    }

    /** How the site holds it. */
    public enum Encoding {
        ULEB32(5),
        SLEB32(5),
        FIXED32(4),
        ULEB64(10),
        SLEB64(10),
        FIXED64(8);

        private final int paddedSize;

        Encoding(int paddedSize) {
            this.paddedSize = paddedSize;
        }

        /** The bytes that a site takes in an object file. */
        public int paddedSize() {
            return paddedSize;
        }

        /** Whether it is an unsigned LEB128: an index, or the offset of an access. */
        public boolean isUnsigned() {
            return this == ULEB32 || this == ULEB64;
        }

        public boolean isFixed() {
            return this == FIXED32 || this == FIXED64;
        }
    }

    /** What an address is counted from. */
    public enum Base {
        ZERO,
        /** {@code __memory_base} or {@code __table_base}. */
        MODULE,
        /** {@code __tls_base}. */
        THREAD,
        /** The address of the site itself. */
        SITE
    }

    private static final RelocationType[] ALL = values();

    private final Value value;
    private final Encoding encoding;
    private final Base base;

    RelocationType(Value value, Encoding encoding) {
        this(value, encoding, Base.ZERO);
    }

    RelocationType(Value value, Encoding encoding, Base base) {
        this.value = value;
        this.encoding = encoding;
        this.base = base;
    }

    public static boolean isKnown(int code) {
        return code >= 0 && code < ELEMENT_SEGMENT_LEB.ordinal();
    }

    public static RelocationType ofCode(int code) {
        return ALL[code];
    }

    /** The type that puts this value, from this base, in this encoding. */
    public static RelocationType of(Value value, Encoding encoding, Base base) {
        for (RelocationType type : ALL) {
            if (type.value == value && type.encoding == encoding && type.base == base) {
                return type;
            }
        }
        throw new IllegalArgumentException("no relocation gives a " + value + " from " + base + " as " + encoding);
    }

    public Value value() {
        return value;
    }

    public Encoding encoding() {
        return encoding;
    }

    public Base base() {
        return base;
    }

    public boolean hasAddend() {
        return value == Value.DATA_ADDRESS || value == Value.CODE_OFFSET || value == Value.SECTION_OFFSET;
    }
}
