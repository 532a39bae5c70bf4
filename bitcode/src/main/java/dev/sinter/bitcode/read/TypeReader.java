package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import java.util.ArrayList;
import java.util.List;

/** Reads the table of types. */
final class TypeReader {
    private static final int COUNT = 1;
    private static final int VOID = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int LABEL = 5;
    private static final int OPAQUE = 6;
    private static final int INTEGER = 7;
    private static final int TYPED_POINTER = 8;
    private static final int HALF = 10;
    private static final int ARRAY = 11;
    private static final int VECTOR = 12;
    private static final int X86_FP80 = 13;
    private static final int FP128 = 14;
    private static final int METADATA = 16;
    private static final int ANONYMOUS_STRUCT = 18;
    private static final int STRUCT_NAME = 19;
    private static final int NAMED_STRUCT = 20;
    private static final int FUNCTION = 21;
    private static final int TOKEN = 22;
    private static final int BFLOAT = 23;
    private static final int POINTER = 25;
    private static final int BYTE = 27;

    /** Arithmetic on one value is written out in full, and multiplication grows with the square of this. */
    private static final int MAX_INTEGER_BITS = 4096;

    private static final int MAX_VECTOR_BITS = 16_384;

    private final List<Type> types = new ArrayList<>();
    private final Type pointer;
    private final int integerAlignment;
    private final int quadAlignment;

    /** WebAssembly's layouts differ only in their pointers, and in how they align numbers of 128 bits. */
    TypeReader(Type pointer, String dataLayout) {
        this.pointer = pointer;
        this.integerAlignment = dataLayout.contains("-i128:128") ? 16 : 8;
        this.quadAlignment = dataLayout.contains("-f128:64") ? 8 : 16;
    }

    List<Type> read(Block block) {
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            if (in.record().code() != COUNT && in.record().code() != STRUCT_NAME) {
                types.add(read(in.record()));
            }
        }
        return types;
    }

    private Type read(Fields record) {
        return switch (record.code()) {
            case VOID -> Type.VOID;
            case HALF -> Type.HALF;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case FP128 -> Type.floating(128, quadAlignment);
            case INTEGER, BYTE -> integer(record.next());
            case TYPED_POINTER -> {
                record.skip(1);
                yield pointer(record.optional());
            }
            case POINTER -> pointer(record.next());
            case ARRAY -> Type.array(record.next(), member(record));
            case VECTOR -> vector(record.next(), member(record), record.optional() != 0);
            case ANONYMOUS_STRUCT, NAMED_STRUCT -> Type.struct(record.next() != 0, members(record));
            case FUNCTION -> function(record);
            case LABEL -> Type.LABEL;
            case METADATA -> Type.METADATA;
            case OPAQUE -> Type.other("opaque");
            case TOKEN -> Type.TOKEN;
            case BFLOAT -> Type.other("bfloat");
            case X86_FP80 -> Type.other("x86_fp80");
            default -> Type.other("with the code " + record.code());
        };
    }

    private Type integer(long bits) {
        return bits > 0 && bits <= MAX_INTEGER_BITS
                ? Type.integer((int) bits, integerAlignment)
                : Type.other("i" + bits);
    }

    /** The other address spaces stand for WebAssembly's globals and references. */
    private Type pointer(long addressSpace) {
        return addressSpace == 0 ? pointer : Type.other("ptr addrspace(" + addressSpace + ")");
    }

    private static Type vector(long lanes, Type element, boolean isScalable) {
        boolean isPlain = !isScalable && element.isNumeric() && !element.isVector();
        return isPlain && lanes > 0 && lanes <= MAX_VECTOR_BITS / element.bits()
                ? Type.vector((int) lanes, element)
                : Type.other("<" + (isScalable ? "vscale x " : "") + lanes + " x " + element.kind() + ">");
    }

    private Type function(Fields record) {
        boolean isVariadic = record.next() != 0;
        if (!record.hasMore()) {
            throw record.malformed("a function type has no result");
        }
        return Type.function(isVariadic, members(record));
    }

    private Type member(Fields record) {
        return record.among(types, "type");
    }

    private Type[] members(Fields record) {
        Type[] members = new Type[record.remaining()];
        for (int i = 0; i < members.length; i++) {
            members[i] = member(record);
        }
        return members;
    }
}
