package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Moves bytes between the parts of packed vectors. */
final class Shuffles {
    private static final int BYTES = Target.VECTOR_BITS / Byte.SIZE;
    private static final long UPPER_HALF = 0x0f0e_0d0c_0b0a_0908L;

    private final Emitter emit;
    private final Body body;

    Shuffles(Emitter emit) {
        this.emit = emit;
        this.body = emit.body();
    }

    /** The parts that hold these bytes of the sources, which are counted through. */
    int[] gather(int[] sources, int[] bytes) {
        int[] parts = new int[Math.ceilDiv(bytes.length, BYTES)];
        for (int part = 0; part < parts.length; part++) {
            parts[part] = gatherPart(
                    sources, Arrays.copyOfRange(bytes, part * BYTES, Math.min((part + 1) * BYTES, bytes.length)));
        }
        return parts;
    }

    /** One shuffle takes from the first two sources that are needed, and each further one merges in another. */
    private int gatherPart(int[] sources, int[] bytes) {
        IntArrayList needed = new IntArrayList();
        boolean isInPlace = true;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] != Lanes.UNDEFINED && !needed.contains(bytes[i] / BYTES)) {
                needed.add(bytes[i] / BYTES);
            }
            isInPlace &= bytes[i] == Lanes.UNDEFINED || bytes[i] % BYTES == i;
        }
        int first = needed.isEmpty() ? 0 : needed.getInt(0);
        int result = sources[first];
        if (needed.size() < 2 && isInPlace) {
            return result;
        }
        for (int step = Math.min(1, needed.size() - 1); step < needed.size(); step++) {
            int other = needed.getInt(step);
            long[] halves = new long[2];
            for (int i = 0; i < BYTES; i++) {
                int source = i < bytes.length && bytes[i] != Lanes.UNDEFINED ? bytes[i] / BYTES : Lanes.UNDEFINED;
                long pick = source == first && step <= 1
                        ? bytes[i] % BYTES
                        : source == other ? BYTES + bytes[i] % BYTES : i;
                halves[i / Long.BYTES] |= pick << (i * Byte.SIZE);
            }
            result = emit.emit(Opcode.I8X16_SHUFFLE, ValueType.V128, halves[0], halves[1], result, sources[other]);
        }
        return result;
    }

    /** Extends or truncates each of so many lanes. */
    int[] resize(int[] source, int lanes, int from, int to, boolean isSigned) {
        if (to < from) {
            int size = to / Byte.SIZE;
            int[] bytes = new int[lanes * size];
            Arrays.setAll(bytes, i -> i / size * (from / Byte.SIZE) + i % size);
            return gather(source, bytes);
        }
        int[] parts = source;
        for (int bits = from; bits < to; bits *= 2) {
            int[] wider = new int[Math.ceilDiv(lanes * 2 * bits, Target.VECTOR_BITS)];
            for (int i = 0; i < wider.length; i++) {
                wider[i] = extendHalf(parts[i / 2], i % 2 == 1, bits, isSigned);
            }
            parts = wider;
        }
        return parts;
    }

    /** LLVM spells the extension of an upper half as a shuffle that brings it down. */
    private int extendHalf(int part, boolean isUpper, int bits, boolean isSigned) {
        boolean wasUpper = !isUpper && body.opcode(part) == Opcode.I8X16_SHUFFLE && body.immediate(part) == UPPER_HALF;
        String name = Lanes.shape(false, 2 * bits) + (isUpper || wasUpper ? "extend_high_i" : "extend_low_i") + bits
                + "x" + Target.VECTOR_BITS / bits + (isSigned ? "_s" : "_u");
        return emit.op(Opcodes.named(name), wasUpper ? body.operand(part, 0) : part);
    }
}
