package dev.sinter.opt.share;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Writes a function's body from instructions that were decoded elsewhere, and from a few new ones. */
final class Splicer {
    private final ByteWriter out = new ByteWriter();
    private final Relocations relocations = new Relocations(0);

    /** A splicer that has declared the locals that follow the parameters. */
    static Splicer withLocals(int[] locals, int parameterCount) {
        Splicer splicer = new Splicer();
        splicer.declare(locals, parameterCount);
        return splicer;
    }

    static Splicer withoutLocals() {
        return withLocals(IntArrays.EMPTY_ARRAY, 0);
    }

    private void declare(int[] locals, int parameterCount) {
        int groups = 0;
        for (int local = parameterCount; local < locals.length; local++) {
            groups += local == parameterCount || locals[local] != locals[local - 1] ? 1 : 0;
        }
        out.u32(groups);
        for (int first = parameterCount, end = first; first < locals.length; first = end) {
            while (end < locals.length && locals[end] == locals[first]) {
                end++;
            }
            out.u32(end - first);
            ValueType.write(out, locals[first]);
        }
    }

    /** The offset of what is written next. */
    int offset() {
        return out.size();
    }

    void copy(Instruction instruction) {
        Code code = instruction.code();
        Relocations own = code.relocations();
        for (int i = 0; i < own.count(); i++) {
            relocations.add(out.size() + own.offset(i), own.type(i), own.target(i), own.addend(i));
        }
        out.bytes(code.bytes());
    }

    /** Pushes the first so many parameters. */
    void passParameters(int count) {
        for (int parameter = 0; parameter < count; parameter++) {
            write(Opcode.LOCAL_GET, parameter);
        }
    }

    void write(Opcode opcode) {
        opcode.write(out);
    }

    /** An instruction with a local, a label, a block's type or a constant below 64. */
    void write(Opcode opcode, int immediate) {
        opcode.write(out);
        out.u32(immediate);
    }

    /** An instruction that names a function or a global. */
    void refer(Opcode opcode, int target) {
        boolean isGlobal = opcode.immediate() == Immediate.GLOBAL;
        opcode.write(out);
        relocations.add(
                out.size(), isGlobal ? RelocationType.GLOBAL_INDEX_LEB : RelocationType.FUNCTION_INDEX_LEB, target, 0);
        out.u8(0);
    }

    Code finish() {
        return new Code(Slice.of(out.toArray()), relocations);
    }
}
