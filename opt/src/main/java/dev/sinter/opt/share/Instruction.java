package dev.sinter.opt.share;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An instruction with its immediates. A {@link Vocabulary} has one object for all that are equal.
 *
 * @param id its number in the vocabulary
 * @param index its local, label or function
 * @param effect what it takes from the operand stack and leaves there, if it is a number or vector operation, a call
 *     or a whole block; null if it cannot move to another function. That of a branch, a {@code drop} or a {@code
 *     select} leaves out the values whose types the context decides.
 * @param size the bytes that it is expected to take in the output
 */
record Instruction(
        int id, Opcode opcode, int index, @Nullable FunctionType effect, Code code, int size) {
    boolean namesLocal() {
        return opcode.immediate() == Immediate.LOCAL;
    }

    boolean writesLocal() {
        return opcode == Opcode.LOCAL_SET || opcode == Opcode.LOCAL_TEE;
    }

    boolean opensBlock() {
        return opcode.immediate() == Immediate.BLOCK_TYPE;
    }

    /** Whether it pushes a number, a vector or an address, and so could be an argument instead. */
    boolean isConstant() {
        return effect != null && opcode.has(Traits.CONSTANT);
    }

    /** The type of a constant or of a local. */
    int valueType() {
        FunctionType types = Objects.requireNonNull(effect);
        return opcode == Opcode.LOCAL_SET ? types.parameters()[0] : types.results()[0];
    }
}
