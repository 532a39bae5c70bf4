package dev.sinter.link.output;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.function.UnaryOperator;

/** Writes the values that relocations stand for into their sites. */
public final class Relocator implements UnaryOperator<Code> {
    private final Addresses addresses;
    private final int[] codeOffsets;

    /** A relocator for code and data, which cannot refer to places in the code section. */
    public Relocator(Addresses addresses) {
        this(addresses, new int[0]);
    }

    /** A relocator that also knows where each function's body starts in the code section. */
    Relocator(Addresses addresses, int[] codeOffsets) {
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

    /** The code with its shortest numbers, and no relocations left. */
    @Override
    public Code apply(Code code) {
        return Code.of(compact(code));
    }

    /** A copy in which each placeholder, of whatever length, has become the shortest form of its value. */
    Slice compact(Code code) {
        Relocations relocations = code.relocations();
        Slice slice = code.bytes();
        if (relocations.count() == 0) {
            return slice;
        }
        byte[] bytes = slice.source().bytes();
        ByteWriter out = new ByteWriter(slice.length() + 2 * relocations.count());
        int copied = slice.start();
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            int site = slice.start() + relocations.offset(i);
            out.bytes(bytes, copied, site);
            long value = narrow(value(relocations, i, type), type.encoding());
            if (isSigned(type.encoding()) || (type == RelocationType.TYPE_INDEX_LEB && startsBlock(bytes[site - 1]))) {
                out.signed(value);
            } else {
                out.u64(value);
            }
            copied = slice.start() + code.endOfSite(i);
        }
        out.bytes(bytes, copied, slice.end());
        return out.toSlice();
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
