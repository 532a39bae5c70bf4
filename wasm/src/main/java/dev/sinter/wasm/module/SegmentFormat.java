package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;

/** The binary form of element and data segments, whose leading flags give the mode in the same way. */
final class SegmentFormat {
    private static final int ACTIVE_AT_ZERO = 0;
    private static final int PASSIVE = 1;
    private static final int ACTIVE_AT_INDEX = 2;
    private static final int DECLARED = 3;
    private static final int MODE_MASK = 3;
    private static final int HAS_EXPRESSIONS = 4;

    private static final int FUNCTION_KIND = 0;

    private SegmentFormat() {}

    static ElementSegment readElement(ByteReader in) {
        int flags = readFlags(in, HAS_EXPRESSIONS | DECLARED);
        SegmentMode mode = readMode(in, flags);
        boolean statesType = (flags & MODE_MASK) != ACTIVE_AT_ZERO;
        if ((flags & HAS_EXPRESSIONS) != 0) {
            int type = statesType ? TypeFormat.readReference(in) : ValueType.FUNCREF;
            List<Code> expressions = new ArrayList<>();
            for (int count = in.count(); count > 0; count--) {
                expressions.add(ModuleReader.readExpression(in));
            }
            return new ElementSegment(mode, type, new ElementSegment.Expressions(expressions));
        }
        int kind = statesType ? in.u8() : FUNCTION_KIND;
        if (kind != FUNCTION_KIND) {
            throw TypeFormat.malformedByte(in, "element kind", kind);
        }
        return ElementSegment.of(mode, ModuleReader.readIndices(in, in.count()));
    }

    static DataSegment readData(ByteReader in) {
        return new DataSegment(readMode(in, readFlags(in, ACTIVE_AT_INDEX)), in.sized());
    }

    private static int readFlags(ByteReader in, int largest) {
        int start = in.position();
        int flags = in.u32();
        if (flags < 0 || flags > largest) {
            throw in.source().error(start, "malformed segment flags 0x" + Integer.toHexString(flags));
        }
        return flags;
    }

    private static SegmentMode readMode(ByteReader in, int flags) {
        return switch (flags & MODE_MASK) {
            case ACTIVE_AT_ZERO -> new SegmentMode.Active(0, ModuleReader.readExpression(in));
            case ACTIVE_AT_INDEX -> new SegmentMode.Active(in.u32(), ModuleReader.readExpression(in));
            case PASSIVE -> SegmentMode.Inactive.PASSIVE;
            default -> SegmentMode.Inactive.DECLARED;
        };
    }

    static void writeElement(ByteWriter out, ElementSegment segment) {
        if (segment.items() instanceof ElementSegment.Functions functions) {
            if (writeMode(out, segment.mode(), 0, true) != ACTIVE_AT_ZERO) {
                out.u8(FUNCTION_KIND);
            }
            out.u32(functions.indices().length);
            for (int function : functions.indices()) {
                out.u32(function);
            }
        } else if (segment.items() instanceof ElementSegment.Expressions items) {
            boolean isTypeImplied = segment.type() == ValueType.FUNCREF;
            if (writeMode(out, segment.mode(), HAS_EXPRESSIONS, isTypeImplied) != ACTIVE_AT_ZERO) {
                ValueType.write(out, segment.type());
            }
            out.u32(items.expressions().size());
            for (Code expression : items.expressions()) {
                out.bytes(expression.bytes());
            }
        }
    }

    /** Writes all that precedes a data segment's bytes. */
    static void writeDataHeader(ByteWriter out, DataSegment segment) {
        writeMode(out, segment.mode(), 0, true);
        out.u32(segment.bytes().length());
    }

    /** Writes the flags, the target and the offset, and returns the form of the mode that it chose. */
    private static int writeMode(ByteWriter out, SegmentMode mode, int otherFlags, boolean allowsShortForm) {
        if (!(mode instanceof SegmentMode.Active active)) {
            int form = mode == SegmentMode.Inactive.PASSIVE ? PASSIVE : DECLARED;
            out.u32(form | otherFlags);
            return form;
        }
        int form = active.target() == 0 && allowsShortForm ? ACTIVE_AT_ZERO : ACTIVE_AT_INDEX;
        out.u32(form | otherFlags);
        if (form == ACTIVE_AT_INDEX) {
            out.u32(active.target());
        }
        out.bytes(active.offset().bytes());
        return form;
    }
}
