package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Extends integers that are narrower than their i32 or i64. The bits above such an integer are arbitrary, except that a
 * boolean is always 0 or 1. They are set only for the operations that need it, and only if they are not known already.
 */
public final class Extensions {
    private final Emitter emit;
    private final Body body;

    // By value, the width from which it is known to be extended.
    private final Int2IntOpenHashMap zeroFrom = new Int2IntOpenHashMap();
    private final Int2IntOpenHashMap signFrom = new Int2IntOpenHashMap();

    Extensions(Emitter emit) {
        this.emit = emit;
        this.body = emit.body();
        zeroFrom.defaultReturnValue(Long.SIZE);
        signFrom.defaultReturnValue(Long.SIZE);
    }

    static int widthOf(int type) {
        return type == ValueType.I32 ? Integer.SIZE : Long.SIZE;
    }

    /** Notes that the value is its low bits, extended; and returns it. */
    public int note(int value, int bits, boolean isSigned) {
        Int2IntOpenHashMap known = isSigned ? signFrom : zeroFrom;
        if (bits < widthOf(body.type(value)) && bits < known.get(value)) {
            known.put(value, bits);
        }
        return value;
    }

    boolean isExtended(int value, int bits, boolean isSigned) {
        if (bits >= widthOf(body.type(value))) {
            return true;
        }
        if (emit.isConstant(value)) {
            return body.immediate(value) == extend(body.immediate(value), bits, isSigned);
        }
        return isSigned ? signFrom.get(value) <= bits || zeroFrom.get(value) < bits : zeroFrom.get(value) <= bits;
    }

    /** Whether extending it takes no instruction. */
    boolean isFree(int value, int bits, boolean isSigned) {
        return emit.isConstant(value) || isExtended(value, bits, isSigned);
    }

    public int extend(int value, int bits, boolean isSigned) {
        return isExtended(value, bits, isSigned) ? value : force(value, bits, isSigned);
    }

    /** Makes true what is known of a value, which may rest on a flag that makes a wrong result poison. */
    int confirm(int value) {
        if (zeroFrom.containsKey(value)) {
            return force(value, zeroFrom.get(value), false);
        }
        return signFrom.containsKey(value) ? force(value, signFrom.get(value), true) : value;
    }

    /** Extends it whatever is known. */
    int force(int value, int bits, boolean isSigned) {
        int type = body.type(value);
        if (emit.isConstant(value)) {
            return emit.constant(type, extend(body.immediate(value), bits, isSigned));
        }
        if (!isSigned) {
            return note(emit.withConstant(Word.AND, value, extend(-1L, bits, false)), bits, false);
        }
        Opcode opcode = emit.target().has(Feature.SIGN_EXTENSION) ? signExtension(type, bits) : null;
        int unused = widthOf(type) - bits;
        int extended = opcode != null
                ? emit.op(opcode, value)
                : emit.withConstant(Word.SHR_S, emit.withConstant(Word.SHL, value, unused), unused);
        return note(extended, bits, true);
    }

    /** Notes for a value what is known of both of two others. */
    int inherit(int value, int bits, int first, int second) {
        if (isExtended(first, bits, false) && isExtended(second, bits, false)) {
            note(value, bits, false);
        }
        return isExtended(first, bits, true) && isExtended(second, bits, true) ? note(value, bits, true) : value;
    }

    static long extend(long value, int bits, boolean isSigned) {
        int unused = Long.SIZE - bits;
        return isSigned ? value << unused >> unused : value << unused >>> unused;
    }

    private static @Nullable Opcode signExtension(int type, int bits) {
        return switch (bits) {
            case Byte.SIZE -> type == ValueType.I32 ? Opcode.I32_EXTEND8_S : Opcode.I64_EXTEND8_S;
            case Short.SIZE -> type == ValueType.I32 ? Opcode.I32_EXTEND16_S : Opcode.I64_EXTEND16_S;
            default -> null;
        };
    }
}
