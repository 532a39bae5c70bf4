package dev.sinter.link.output;

import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes the values that relocations stand for into their sites. */
public final class Relocator implements UnaryOperator<Code> {
    private final Addresses addresses;
    private final int[] codeOffsets;
    private final List<DefinedType> types;

    /** A relocator for code and data, which cannot refer to places in the code section. */
    public Relocator(Addresses addresses) {
        this(addresses, new int[0], List.of());
    }

    /** A relocator that also knows where each function's body starts in the code section, or the program's types. */
    Relocator(Addresses addresses, int[] codeOffsets, List<DefinedType> types) {
        this.types = types;
        this.addresses = addresses;
        this.codeOffsets = codeOffsets;
    }

    /** A copy in which nothing has moved. Each site must have its padded size. */
    Slice exact(Slice bytes, Relocations relocations) {
        if (relocations.count() == 0) {
            return bytes;
        }
        byte[] copy = bytes.toArray();
        patch(copy, 0, relocations, 0);
        return Slice.of(copy);
    }

    /** Fills in the padded sites of something that starts at {@code start} in the array and will lie at {@code address}. */
    public void patch(byte[] bytes, int start, Relocations relocations, long address) {
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            long value = value(relocations, i, type);
            if (type.base() == Base.SITE) {
                value -= address + relocations.offset(i);
            }
            writePadded(bytes, start + relocations.offset(i), type.encoding(), value);
        }
    }

    /** Writes a value over a site of the padded size. */
    public static void writePadded(byte[] bytes, int site, Encoding encoding, long value) {
        int last = site + encoding.paddedSize() - 1;
        long rest = narrow(value, encoding);
        if (encoding.isFixed()) {
            for (int at = site; at <= last; at++, rest >>= 8) {
                bytes[at] = (byte) rest;
            }
            return;
        }
        for (int at = site; at < last; at++) {
            bytes[at] = (byte) (rest | 0x80);
            rest = isSigned(encoding) ? rest >> 7 : rest >>> 7;
        }
        bytes[last] = (byte) (rest & 0x7f);
    }

    /** A copy in which each placeholder, of whatever length, has become the shortest form of its value. */
    @Override
    public Code apply(Code code) {
        Relocations relocations = code.relocations();
        Slice slice = code.bytes();
        if (relocations.count() == 0) {
            return code;
        }
        byte[] bytes = slice.source().bytes();
        ByteWriter out = new ByteWriter(slice.length() + 2 * relocations.count());
        int[] stretches = code.provenance().offsets().clone();
        int stretch = 0;
        BranchHints old = code.hints();
        BranchHints hints = old.count() == 0 ? old : new BranchHints();
        int hint = 0;
        int copied = slice.start();
        for (int i = 0; i <= relocations.count(); i++) {
            int end = i < relocations.count() ? relocations.offset(i) : slice.length();
            for (; stretch < stretches.length && stretches[stretch] < end; stretch++) {
                stretches[stretch] += out.size() - (copied - slice.start());
            }
            for (; hint < old.count() && old.offset(hint) < end; hint++) {
                hints.add(old.offset(hint) + out.size() - (copied - slice.start()), old.isLikely(hint));
            }
            out.bytes(bytes, copied, slice.start() + end);
            if (i < relocations.count()) {
                writeShortest(out, relocations, i, bytes[slice.start() + end - 1]);
                copied = slice.start() + code.endOfSite(i);
            }
        }
        return new Code(out.toSlice(), Relocations.NONE, code.provenance().withOffsets(stretches), hints);
    }

    private void writeShortest(ByteWriter out, Relocations relocations, int relocation, int byteBefore) {
        RelocationType type = relocations.type(relocation);
        long value = narrow(value(relocations, relocation, type), type.encoding());
        if (isSigned(type.encoding())
                || (type == RelocationType.TYPE_INDEX_LEB && startsBlock(byteBefore) && !isAggregate((int) value))) {
            out.signed(value);
        } else {
            out.u64(value);
        }
    }

    /**
     * Whether a type index after this byte is a block type, which is signed. If the byte only looks like such an opcode
     * no harm is done: a signed LEB128 that is not negative is a valid unsigned one.
     */
    private static boolean startsBlock(int opcode) {
        return opcode == Opcode.BLOCK.code()
                || opcode == Opcode.LOOP.code()
                || opcode == Opcode.IF.code()
                || opcode == Opcode.TRY.code()
                || opcode == Opcode.TRY_TABLE.code();
    }

    /** The opcodes for structures and arrays end in the same bytes as those of blocks. */
    private boolean isAggregate(int type) {
        return type < types.size() && !(types.get(type).composite() instanceof FunctionType);
    }

    private long value(Relocations relocations, int relocation, RelocationType type) {
        int target = relocations.target(relocation);
        return switch (type.value()) {
            case FUNCTION_INDEX, TYPE_INDEX, GLOBAL_INDEX, TAG_INDEX, TABLE_INDEX, ELEMENT_SEGMENT, DATA_SEGMENT ->
                target;
            case FUNCTION_ADDRESS ->
                addresses.slots()[target] - (type.base() == Base.MODULE ? addresses.tableBase() : 0);
            // In a static link __memory_base is 0.
            case DATA_ADDRESS ->
                addresses.data()[target]
                        + relocations.addend(relocation)
                        - (type.base() == Base.THREAD ? addresses.threadBase() : 0);
            case CODE_OFFSET -> codeOffsets[target] + relocations.addend(relocation);
            case SECTION_OFFSET -> throw new IllegalArgumentException("a program has no offsets into sections");
        };
    }

    /** Addresses of 32 bits wrap around. */
    private static long narrow(long value, Encoding encoding) {
        return encoding == Encoding.SLEB32 ? (int) value : encoding == Encoding.ULEB32 ? value & 0xffff_ffffL : value;
    }

    private static boolean isSigned(Encoding encoding) {
        return encoding == Encoding.SLEB32 || encoding == Encoding.SLEB64;
    }
}
