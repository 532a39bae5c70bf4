package dev.sinter.wasm.code;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.function.IntUnaryOperator;

/**
 * Instructions as bytes: a function's body from its locals to its last {@code end}, or a constant expression.
 *
 * <p>The LEB128 at a relocation's site is a placeholder of any length, padded in object files and short in optimised
 * code. An index with no relocation means what it says.
 */
public record Code(Slice bytes, Relocations relocations, Provenance provenance, BranchHints hints) {
    /** How many locals a function with stack slots must leave for its frame. */
    public static final int FRAME_LOCALS = 2;

    public Code(Slice bytes, Relocations relocations) {
        this(bytes, relocations, Provenance.NONE, BranchHints.NONE);
    }

    public Code withRelocations(Relocations others) {
        return new Code(bytes, others, provenance, hints);
    }

    public Code with(Provenance other) {
        return new Code(bytes, relocations, other, hints);
    }

    public Code with(BranchHints others) {
        return new Code(bytes, relocations, provenance, others);
    }

    public static Code of(Slice bytes) {
        return new Code(bytes, Relocations.NONE);
    }

    /**
     * Whether the byte before a relocation's site is this opcode. That identifies the instruction if the site holds a
     * function's or a global's index, which always follows an opcode of one byte.
     */
    public boolean follows(Opcode opcode, int relocation) {
        return bytes.source().bytes()[bytes.start() + relocations.offset(relocation) - 1] == (byte) opcode.code();
    }

    /** Whether a function's body has stack slots. It declares them before all else, each followed by a {@code drop}. */
    public boolean declaresSlots() {
        ByteReader in = bytes.reader();
        skipLocals(in);
        return in.peek() == Opcode.STACK_SLOT.prefix();
    }

    /** Passes over the declarations that start a body, and returns how many locals they declare. */
    public static long skipLocals(ByteReader in) {
        long count = 0;
        for (int groups = in.count(); groups > 0; groups--) {
            count += Integer.toUnsignedLong(in.u32());
            ValueType.read(in);
        }
        return count;
    }

    /** The same code with a relocation at each index that can have one. A body has locals; an expression has none. */
    public Code fullyRelocated(boolean hasLocals) {
        InstructionReader in = new InstructionReader(this);
        Relocations found = in.collectBareIndices();
        readAll(in, hasLocals);
        return found.count() == 0 ? this : withRelocations(relocations.mergedWith(found));
    }

    /** The same code with each index that is a heap type mapped. Those have no relocations. */
    public Code withHeapTypes(IntUnaryOperator mapping, boolean hasLocals) {
        InstructionReader in = new InstructionReader(this);
        IntArrayList sites = in.collectHeapTypes();
        readAll(in, hasLocals);
        Patch patch = null;
        for (int i = 0; i < sites.size(); i += 3) {
            int mapped = mapping.applyAsInt(sites.getInt(i + 2));
            if (mapped != sites.getInt(i + 2)) {
                patch = patch == null ? new Patch(this) : patch;
                patch.cut(sites.getInt(i), sites.getInt(i + 1));
                patch.out().signed(mapped);
            }
        }
        return patch == null ? this : patch.finish();
    }

    private static void readAll(InstructionReader in, boolean hasLocals) {
        if (hasLocals) {
            in.readLocals(IntArrays.EMPTY_ARRAY);
        }
        while (in.hasMore()) {
            in.next();
        }
    }

    /** The bytes between two offsets with their relocations, of which {@code firstRelocation} would be the first. */
    public Code part(int from, int to, int firstRelocation) {
        Relocations own = new Relocations(0);
        for (int i = firstRelocation; i < relocations.count() && relocations.offset(i) < to; i++) {
            own.add(relocations.offset(i) - from, relocations.type(i), relocations.target(i), relocations.addend(i));
        }
        return new Code(new Slice(bytes.source(), bytes.start() + from, bytes.start() + to), own);
    }

    /** Whether each site has room for any value, as in an object file. Code that Sinter has lowered does not. */
    public boolean isPadded() {
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType.Encoding encoding = relocations.type(i).encoding();
            if (!encoding.isFixed() && endOfSite(i) - relocations.offset(i) < encoding.paddedSize()) {
                return false;
            }
        }
        return true;
    }

    /** The offset of the first byte after a relocation's site. */
    public int endOfSite(int relocation) {
        byte[] array = bytes.source().bytes();
        int last = bytes.start() + relocations.offset(relocation);
        while (array[last] < 0) {
            last++;
        }
        return last + 1 - bytes.start();
    }

    /**
     * Whether a relocation is the type of an indirect call, and so the next one is its table. In no other instruction does
     * a table directly follow a type.
     */
    public boolean isIndirectCall(int relocation) {
        return relocations.type(relocation) == RelocationType.TYPE_INDEX_LEB
                && relocation + 1 < relocations.count()
                && relocations.type(relocation + 1) == RelocationType.TABLE_NUMBER_LEB
                && relocations.offset(relocation + 1) == endOfSite(relocation);
    }
}
