package dev.sinter.wasm.code;

/** What follows an opcode in the binary format. Where there are two indices, the name gives their order. */
public enum Immediate {
    NONE,
    ZERO_BYTE,
    BLOCK_TYPE,
    BLOCK_TYPE_AND_CATCHES,
    LABEL,
    /** A vector of labels, then the default one. */
    LABELS,
    /** Nullability flags, a label, and the heap types cast from and to. */
    CAST,
    VALUE_TYPES,
    HEAP_TYPE,
    LOCAL,
    GLOBAL,
    FUNCTION,
    TAG,
    TYPE,
    TABLE,
    MEMORY,
    DATA,
    ELEMENT,
    TYPE_AND_TABLE,
    TYPE_AND_FIELD,
    TYPE_AND_COUNT,
    TYPE_AND_DATA,
    TYPE_AND_ELEMENT,
    ELEMENT_AND_TABLE,
    DATA_AND_MEMORY,
    /** The destination, then the source; so too for tables and memories. */
    TWO_TYPES,
    TWO_TABLES,
    TWO_MEMORIES,
    /** Alignment, memory and offset. */
    ACCESS,
    /** An access, then a lane. */
    LANE_ACCESS,
    LANE,
    /** A stack slot's size, and the binary logarithm of its alignment. */
    SIZE_AND_ALIGNMENT,
    SLOT,
    I32_BITS,
    I64_BITS,
    F32_BITS,
    F64_BITS,
    V128_BITS
}
