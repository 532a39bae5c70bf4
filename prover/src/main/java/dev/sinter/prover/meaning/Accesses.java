package dev.sinter.prover.meaning;

import dev.sinter.prover.smt.Bits;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;

/** What loads, stores and atomics of integers do. In the place of an address stand the eight bytes that are there. */
public final class Accesses {
    private Accesses() {}

    public static boolean isAccess(Opcode opcode) {
        return opcode.immediate() == Immediate.ACCESS;
    }

    /** The result of a load or of an atomic update. */
    static Bits loaded(Opcode opcode, Bits memory) {
        Mnemonic mnemonic = Mnemonic.of(opcode);
        return reached(opcode, memory).resize(mnemonic.width(), mnemonic.isSigned());
    }

    /** The bytes that a store or an atomic update writes. */
    public static Bits stored(Opcode opcode, Bits memory, Bits operand) {
        Mnemonic mnemonic = Mnemonic.of(opcode);
        String verb = mnemonic.verb().substring(mnemonic.verb().lastIndexOf('.') + 1);
        return verb.startsWith("store") || verb.equals("xchg")
                ? reached(opcode, operand)
                : reached(opcode, memory).apply("bv" + verb, reached(opcode, operand));
    }

    private static Bits reached(Opcode opcode, Bits bits) {
        return bits.slice(0, Byte.SIZE * opcode.width());
    }
}
