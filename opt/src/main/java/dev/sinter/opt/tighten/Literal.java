package dev.sinter.opt.tighten;

import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A constant that could be a global's first value.
 *
 * @param symbol the data symbol to whose address {@code low} is added, or {@link #NO_SYMBOL}
 */
record Literal(Opcode opcode, int symbol, long low, long high) {
    static final int NO_SYMBOL = -1;

    int type() {
        return Objects.requireNonNull(opcode.signature()).results()[0];
    }

    /** The bytes of the instruction. */
    int size() {
        return ByteSizes.of(symbol == NO_SYMBOL ? opcode : Opcode.DATA_ADDRESS, low);
    }

    Code toExpression() {
        ByteWriter out = new ByteWriter();
        Relocations relocations = new Relocations(1);
        if (symbol != NO_SYMBOL) {
            opcode.write(out);
            Encoding encoding = opcode == Opcode.I32_CONST ? Encoding.SLEB32 : Encoding.SLEB64;
            relocations.add(out.size(), RelocationType.of(Value.DATA_ADDRESS, encoding, Base.ZERO), symbol, low);
            out.u8(0);
        } else {
            write(out);
        }
        Opcode.END.write(out);
        return new Code(out.toSlice(), relocations);
    }

    /** Writes the instruction for a constant that has no symbol. */
    void write(ByteWriter out) {
        opcode.write(out);
        if (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST) {
            out.signed(low);
        } else if (opcode == Opcode.F32_CONST) {
            out.fixed32((int) low);
        } else {
            out.fixed64(low);
            if (opcode == Opcode.V128_CONST) {
                out.fixed64(high);
            }
        }
    }

    // A record's own versions of these two are built by reflection on first use.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal literal
                && opcode == literal.opcode
                && symbol == literal.symbol
                && low == literal.low
                && high == literal.high;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * opcode.ordinal() + symbol) + Long.hashCode(low * 0x9e3779b97f4a7c15L + high);
    }
}
