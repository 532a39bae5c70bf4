package dev.sinter.opt.prune;

import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.SegmentMode;

/** Where active segments go. */
public final class Offsets {
    public static final long UNKNOWN = -1;

    private Offsets() {}

    /**
     * The offset, if it is a constant at which {@code length} items fit in {@code size}, so that applying the segment
     * cannot trap; otherwise {@link #UNKNOWN}.
     */
    public static long ifInBounds(SegmentMode.Active mode, int length, long size) {
        InstructionReader in = new InstructionReader(mode.offset());
        Opcode opcode = in.next();
        long offset = opcode == Opcode.I32_CONST ? Integer.toUnsignedLong((int) in.bits()) : in.bits();
        boolean isConstant = (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST) && in.next() == Opcode.END;
        return isConstant && offset >= 0 && size >= length && offset <= size - length ? offset : UNKNOWN;
    }
}
