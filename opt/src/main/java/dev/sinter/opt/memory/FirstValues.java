package dev.sinter.opt.memory;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** Gives the e-graph's class for a read of what nothing writes: a constant global, or constant data. */
final class FirstValues {
    private static final int NONE = Body.NONE;

    private final Program program;
    private final Terms terms;
    private final Bytes bytes;

    FirstValues(Program program, Terms terms, Bytes bytes) {
        this.program = program;
        this.terms = terms;
        this.bytes = bytes;
    }

    /** The first value of a global, if that is one number, vector or address; otherwise {@link Body#NONE}. */
    int ofGlobal(int index) {
        Entity<GlobalType> global = program.globals().get(index);
        Code initializer = global.initializer();
        if (initializer == null || ValueType.isReference(global.type().type())) {
            return NONE;
        }
        List<ConstantExpression.Step> steps = ConstantExpression.decode(initializer);
        ConstantExpression.Step step = steps.getFirst();
        return steps.size() == 1 && step.opcode().has(Traits.CONSTANT)
                ? constant(step.opcode(), global.type().type(), step.immediate(), step.extra())
                : NONE;
    }

    /** What a direct load from within a data object gives at first, or {@link Body#NONE} if layout decides its bits. */
    int ofLoad(Opcode load, int index, int offset) {
        DataObject object = program.dataObjects().get(index);
        Relocations relocations = object.relocations();
        int site = lastSiteBefore(relocations, offset + load.width());
        if (site >= 0
                && relocations.offset(site) + relocations.type(site).encoding().paddedSize() > offset) {
            return relocations.offset(site) == offset ? ofSite(load, relocations, site) : NONE;
        }
        long low = read(object.bytes(), offset, Math.min(load.width(), Long.BYTES));
        return load == Opcode.V128_LOAD
                ? constant(
                        Opcode.V128_CONST, ValueType.V128, low, read(object.bytes(), offset + Long.BYTES, Long.BYTES))
                : bytes.load(load, bytes.constant(ValueType.I64, low), ValueType.I64, 0);
    }

    private int ofSite(Opcode load, Relocations relocations, int site) {
        RelocationType type = relocations.type(site);
        boolean isWhole = type.encoding() == RelocationType.Encoding.FIXED32
                ? load == Opcode.I32_LOAD
                : type.encoding() == RelocationType.Encoding.FIXED64 && load == Opcode.I64_LOAD;
        boolean isData = type.value() == RelocationType.Value.DATA_ADDRESS;
        if (!isWhole
                || type.base() != RelocationType.Base.ZERO
                || !(isData || type.value() == RelocationType.Value.FUNCTION_ADDRESS)) {
            return NONE;
        }
        return constant(
                isData ? Opcode.DATA_ADDRESS : Opcode.FUNC_ADDRESS,
                Bytes.typeOf(load),
                relocations.addend(site),
                Immediates.symbol(relocations.target(site), type.base()));
    }

    private int constant(Opcode opcode, int type, long immediate, long extra) {
        return terms.make(opcode.ordinal(), type, NONE, NONE, NONE, immediate, extra);
    }

    private static int lastSiteBefore(Relocations relocations, int end) {
        int low = 0;
        int high = relocations.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (relocations.offset(middle) < end) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    private static long read(Slice slice, int offset, int size) {
        long bits = 0;
        for (int i = size - 1; i >= 0; i--) {
            bits = bits << Byte.SIZE | Byte.toUnsignedLong(slice.source().bytes()[slice.start() + offset + i]);
        }
        return bits;
    }
}
