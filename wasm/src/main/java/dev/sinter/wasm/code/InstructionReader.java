package dev.sinter.wasm.code;

import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Decodes code one instruction at a time, without allocating. After {@link #next}, the accessors give the immediates
 * that the opcode's {@link Immediate} names. A relocated index reads as its relocation's target.
 */
public final class InstructionReader {
    /** The binary logarithm of the largest alignment of a stack slot. */
    public static final int MAX_SLOT_ALIGNMENT = 32;

    public static final int ABSENT = -1;

    /** The kinds of {@code try_table} clause are these bits; with neither, it catches one tag and passes its values. */
    public static final int CATCH_WITH_REFERENCE = 1;

    public static final int CATCH_ANY_TAG = 2;

    /** Set beside the alignment of an access that names its memory. */
    public static final int HAS_MEMORY_INDEX = 0x40;

    private final ByteReader in;
    private final Relocations relocations;
    private final int origin;
    private final IntArrayList list = new IntArrayList();
    private @Nullable Relocations bareIndices;
    private @Nullable IntArrayList heapTypes;
    private int nextRelocation;
    private int nextSite;

    private int offset;
    private int index;
    private int secondIndex;
    private int type;
    private int secondType;
    private long bits;
    private long highBits;
    private int alignment;
    private int lane;
    private int relocation;

    public InstructionReader(Code code) {
        this(code.bytes().reader(), code.relocations());
    }

    /** Reads from the cursor on, and moves it. */
    public InstructionReader(ByteReader in, Relocations relocations) {
        this.in = in;
        this.relocations = relocations;
        this.origin = in.position();
        this.offset = origin;
        findNextSite();
    }

    /** Reads the declarations that start a function body, and returns the type of each local, parameters first. */
    public int[] readLocals(int[] parameters) {
        IntArrayList types = new IntArrayList(parameters);
        for (int groups = in.count(); groups > 0; groups--) {
            int start = in.position();
            long count = Integer.toUnsignedLong(in.u32());
            InputLimits.check(in.source(), start, "locals", types.size() + count, InputLimits.LOCALS);
            for (int localType = readValueType(); count > 0; count--) {
                types.add(localType);
            }
        }
        return types.toIntArray();
    }

    /** Returns a list that will get a relocation for each index read from now on that could have one and has none. */
    Relocations collectBareIndices() {
        bareIndices = new Relocations(0);
        return bareIndices;
    }

    /** Returns a list that will get the start, the end and the value of each index that is read as a heap type from now on. */
    IntArrayList collectHeapTypes() {
        heapTypes = new IntArrayList(0);
        return heapTypes;
    }

    public boolean hasMore() {
        return in.hasMore();
    }

    public Opcode next() {
        offset = in.position();
        int first = in.u8();
        Opcode opcode = Opcode.isPrefix(first) ? Opcode.decode(first, in.u32()) : Opcode.decode(0, first);
        if (opcode == null) {
            throw error("illegal opcode 0x" + Integer.toHexString(first));
        }
        relocation = ABSENT;
        // The quick JIT turns a switch into a chain of tests, so the commonest kinds do not wait for it.
        Immediate immediate = opcode.immediate();
        if (immediate == Immediate.LOCAL) {
            index = in.u32();
        } else if (immediate == Immediate.ACCESS) {
            readAccess();
        } else if (immediate != Immediate.NONE) {
            readImmediate(immediate);
        }
        if (nextSite < in.position()) {
            throw error("relocation " + relocations.type(nextRelocation) + " does not fit " + opcode);
        }
        return opcode;
    }

    /** The error for a fault in the current instruction. */
    public InputException error(String cause) {
        return in.source().error(offset, cause);
    }

    /** Where the instruction starts in its source. */
    public int offset() {
        return offset;
    }

    /** The first index or label; an access's memory; a block's type index, or {@link #ABSENT}. Unsigned. */
    public int index() {
        return index;
    }

    public int secondIndex() {
        return secondIndex;
    }

    /** A heap type; a block's result or {@link ValueType#VOID} if it has no type index; the value type cast from. */
    public int type() {
        return type;
    }

    /** What a block, loop or {@code if} takes and gives, apart from a condition. */
    public FunctionType blockType(Declarations declarations) {
        if (index != ABSENT) {
            return declarations.signature(index);
        }
        return type == ValueType.VOID ? FunctionType.NOTHING : new FunctionType(new int[0], new int[] {type});
    }

    /** The value type cast to. */
    public int secondType() {
        return secondType;
    }

    /** An access's offset; a slot's size; a constant, sign-extended if it has 32 bits; the low half of 128 bits. */
    public long bits() {
        return bits;
    }

    public long highBits() {
        return highBits;
    }

    /** The binary logarithm of an access's or a slot's alignment. */
    public int alignment() {
        return alignment;
    }

    public int lane() {
        return lane;
    }

    /** The relocation that stands for {@link #bits}, or {@link #ABSENT}. */
    public int relocation() {
        return relocation;
    }

    /** The labels, default last; the value types; or the kind, tag and label of each catch clause. */
    public IntArrayList list() {
        return list;
    }

    private void readImmediate(Immediate immediate) {
        switch (immediate) {
            case I32_BITS -> {
                takeAddress(Encoding.SLEB32);
                bits = in.s32();
            }
            case BLOCK_TYPE -> readBlockType();
            case NONE -> {}
            case LOCAL, LABEL, MEMORY, SLOT -> index = in.u32();
            case SIZE_AND_ALIGNMENT -> {
                bits = in.u64();
                alignment = readFlags(MAX_SLOT_ALIGNMENT, "malformed alignment");
            }
            case DATA -> index = readIndex(Value.DATA_SEGMENT);
            case ELEMENT -> index = readIndex(Value.ELEMENT_SEGMENT);
            case GLOBAL -> index = readIndex(Value.GLOBAL_INDEX);
            case FUNCTION -> index = readIndex(Value.FUNCTION_INDEX);
            case TAG -> index = readIndex(Value.TAG_INDEX);
            case TYPE -> index = readIndex(Value.TYPE_INDEX);
            case TABLE -> index = readIndex(Value.TABLE_INDEX);
            case TYPE_AND_TABLE -> setIndices(readIndex(Value.TYPE_INDEX), readIndex(Value.TABLE_INDEX));
            case TYPE_AND_FIELD, TYPE_AND_COUNT -> setIndices(readIndex(Value.TYPE_INDEX), in.u32());
            case TYPE_AND_DATA -> setIndices(readIndex(Value.TYPE_INDEX), readIndex(Value.DATA_SEGMENT));
            case TYPE_AND_ELEMENT -> setIndices(readIndex(Value.TYPE_INDEX), readIndex(Value.ELEMENT_SEGMENT));
            case TWO_TYPES -> setIndices(readIndex(Value.TYPE_INDEX), readIndex(Value.TYPE_INDEX));
            case ELEMENT_AND_TABLE -> setIndices(readIndex(Value.ELEMENT_SEGMENT), readIndex(Value.TABLE_INDEX));
            case TWO_TABLES -> setIndices(readIndex(Value.TABLE_INDEX), readIndex(Value.TABLE_INDEX));
            case DATA_AND_MEMORY -> setIndices(readIndex(Value.DATA_SEGMENT), in.u32());
            case TWO_MEMORIES -> setIndices(in.u32(), in.u32());
            case I64_BITS -> {
                takeAddress(Encoding.SLEB64);
                bits = in.s64();
            }
            case F32_BITS -> bits = in.fixed32();
            case F64_BITS -> bits = in.fixed64();
            case V128_BITS -> {
                bits = in.fixed64();
                highBits = in.fixed64();
            }
            case ACCESS -> readAccess();
            case LANE_ACCESS -> {
                readAccess();
                lane = in.u8();
            }
            case LANE -> lane = in.u8();
            case BLOCK_TYPE_AND_CATCHES -> readCatches();
            case LABELS -> readLabels();
            case VALUE_TYPES -> readValueTypes();
            case HEAP_TYPE -> type = readHeapType();
            case CAST -> readCast();
            case ZERO_BYTE -> readFlags(0, "zero byte expected");
        }
    }

    private int readHeapType() {
        int start = in.position();
        int heapType = HeapType.read(in);
        noteHeapType(start, heapType);
        return heapType;
    }

    private int readValueType() {
        int start = in.position();
        int valueType = ValueType.read(in);
        if (ValueType.isReference(valueType)) {
            noteHeapType(start + 1, ValueType.heapType(valueType));
        }
        return valueType;
    }

    private void noteHeapType(int start, int heapType) {
        if (heapTypes != null && heapType >= 0) {
            heapTypes.addElements(heapTypes.size(), new int[] {start, in.position(), heapType});
        }
    }

    private void setIndices(int first, int second) {
        index = first;
        secondIndex = second;
    }

    private int readFlags(int largest, String fault) {
        int flags = in.u8();
        if (flags > largest) {
            throw error(fault);
        }
        return flags;
    }

    private void readAccess() {
        int flags = in.u32();
        if (flags < 0 || flags >= 2 * HAS_MEMORY_INDEX) {
            throw error("malformed memory access flags");
        }
        alignment = flags & ~HAS_MEMORY_INDEX;
        index = (flags & HAS_MEMORY_INDEX) != 0 ? in.u32() : 0;
        takeAddress(Encoding.ULEB32);
        takeAddress(Encoding.ULEB64);
        bits = in.u64();
    }

    private void readBlockType() {
        int first = in.peek();
        index = ABSENT;
        type = ValueType.VOID;
        if (first == ValueType.VOID) {
            in.u8();
        } else if (first > ValueType.VOID && first < 0x80) {
            type = readValueType();
        } else if (in.position() == nextSite) {
            index = readIndex(Value.TYPE_INDEX);
        } else {
            int site = in.position();
            long typeIndex = in.s33();
            if (typeIndex < 0 || typeIndex > Integer.MAX_VALUE) {
                throw error("malformed block type");
            }
            index = bare(site, Value.TYPE_INDEX, (int) typeIndex);
        }
    }

    private void readCatches() {
        readBlockType();
        list.clear();
        for (int clauses = in.count(); clauses > 0; clauses--) {
            int kind = readFlags(CATCH_WITH_REFERENCE | CATCH_ANY_TAG, "malformed catch clause");
            list.add(kind);
            list.add((kind & CATCH_ANY_TAG) != 0 ? ABSENT : readIndex(Value.TAG_INDEX));
            list.add(in.u32());
        }
    }

    private void readLabels() {
        list.clear();
        for (int labels = in.count() + 1; labels > 0; labels--) {
            list.add(in.u32());
        }
    }

    private void readValueTypes() {
        list.clear();
        for (int types = in.count(); types > 0; types--) {
            list.add(readValueType());
        }
    }

    private void readCast() {
        int nullable = readFlags(3, "malformed cast flags");
        index = in.u32();
        type = ValueType.reference(readHeapType(), (nullable & 1) != 0);
        secondType = ValueType.reference(readHeapType(), (nullable & 2) != 0);
    }

    private int readIndex(Value value) {
        if (in.position() != nextSite) {
            return bare(in.position(), value, in.u32());
        }
        RelocationType site = relocations.type(nextRelocation);
        in.u32();
        return site.value() == value && site.encoding() == Encoding.ULEB32 ? relocations.target(take()) : ABSENT;
    }

    private int bare(int site, Value value, int bareIndex) {
        if (bareIndices != null) {
            bareIndices.add(
                    site - origin, RelocationType.of(value, Encoding.ULEB32, RelocationType.Base.ZERO), bareIndex, 0);
        }
        return bareIndex;
    }

    /** Notes the relocation at the cursor if it gives an address in this encoding. Only a constant holds a function's. */
    private void takeAddress(Encoding encoding) {
        if (in.position() == nextSite) {
            RelocationType site = relocations.type(nextRelocation);
            boolean isAddress = site.value() == Value.DATA_ADDRESS || site.value() == Value.FUNCTION_ADDRESS;
            if (isAddress && site.encoding() == encoding) {
                relocation = take();
            }
        }
    }

    private int take() {
        int taken = nextRelocation++;
        findNextSite();
        return taken;
    }

    private void findNextSite() {
        nextSite =
                nextRelocation < relocations.count() ? origin + relocations.offset(nextRelocation) : Integer.MAX_VALUE;
    }
}
