package dev.sinter.opt.tighten;

import static dev.sinter.wasm.code.InstructionReader.ABSENT;

import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Patch;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of a function that could read a constant from a global: a constant instruction, or a load from a fixed address
 * with the zero before it.
 *
 * @param start where the bytes start in their source
 * @param size the bytes that a {@code global.get} would stand for
 * @param load the load, which is to be written again with this alignment and offset; null for a plain constant
 */
record LiteralUse(
        Literal literal,
        int start,
        int end,
        int size,
        @Nullable Opcode load,
        int alignment,
        int offset) {
    private static final int[] NO_PARAMETERS = {};

    /** Offsets below this take one byte, so the loads of neighbouring addresses can share a global. */
    private static final int SHORT_OFFSETS = 128;

    /** The uses in a function that are longer than a {@code global.get}, in order. */
    static List<LiteralUse> findIn(Code code) {
        List<LiteralUse> uses = new ArrayList<>();
        ByteReader bytes = code.bytes().reader();
        InstructionReader in = new InstructionReader(bytes, code.relocations());
        in.readLocals(NO_PARAMETERS);
        for (int zero = ABSENT; in.hasMore(); ) {
            Opcode opcode = in.next();
            LiteralUse use = null;
            if (opcode.has(Traits.CONSTANT) && opcode.signature() != null) {
                use = ofConstant(opcode, in, code.relocations(), bytes.position());
            } else if (zero != ABSENT && isPlainLoad(opcode) && in.index() == 0) {
                use = ofLoad(opcode, in, code.relocations(), zero, bytes.position());
            }
            if (use != null && use.size > ConstantPool.NEAR_GET) {
                uses.add(use);
            }
            boolean isZero = opcode == Opcode.I32_CONST && in.bits() == 0 && in.relocation() == ABSENT;
            zero = isZero ? in.offset() : ABSENT;
        }
        return uses;
    }

    private static boolean isPlainLoad(Opcode opcode) {
        return opcode.traits() == Traits.LOADS && opcode.immediate() == Immediate.ACCESS;
    }

    private static @Nullable LiteralUse ofConstant(Opcode opcode, InstructionReader in, Relocations sites, int end) {
        Literal literal;
        if (in.relocation() == ABSENT) {
            if (end - in.offset() <= ConstantPool.NEAR_GET) {
                return null;
            }
            literal =
                    new Literal(opcode, Literal.NO_SYMBOL, in.bits(), opcode == Opcode.V128_CONST ? in.highBits() : 0);
        } else if (isDataAddress(sites.type(in.relocation()))) {
            literal = new Literal(opcode, sites.target(in.relocation()), sites.addend(in.relocation()), 0);
        } else {
            return null;
        }
        return new LiteralUse(literal, in.offset(), end, literal.size(), null, 0, 0);
    }

    /** The global holds the address rounded down, so that adding the rest cannot wrap around. */
    private static @Nullable LiteralUse ofLoad(
            Opcode load, InstructionReader in, Relocations sites, int start, int end) {
        int site = in.relocation();
        if (site != ABSENT && (!isDataAddress(sites.type(site)) || sites.addend(site) < 0)) {
            return null;
        }
        long address = site == ABSENT ? in.bits() : sites.addend(site);
        int offset = (int) (address % SHORT_OFFSETS);
        int symbol = site == ABSENT ? Literal.NO_SYMBOL : sites.target(site);
        // The zero and the old offset go, and a byte of offset comes.
        int size = 1 + (site == ABSENT ? ByteWriter.unsignedSize(address) : ByteSizes.DATA_ADDRESS);
        Literal base = new Literal(Opcode.I32_CONST, symbol, (int) (address - offset), 0);
        return new LiteralUse(base, start, end, size, load, in.alignment(), offset);
    }

    /** Other addresses are short already, or unknown until the module is instantiated. */
    private static boolean isDataAddress(RelocationType site) {
        return site.value() == Value.DATA_ADDRESS && site.base() == Base.ZERO;
    }

    void readFrom(int global, Patch patch) {
        patch.cut(start, end);
        Opcode.GLOBAL_GET.write(patch.out());
        patch.writeSite(RelocationType.GLOBAL_INDEX_LEB, global);
        if (load != null) {
            load.write(patch.out());
            patch.out().u32(alignment);
            patch.out().u32(offset);
        }
    }
}
