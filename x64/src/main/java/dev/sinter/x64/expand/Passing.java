package dev.sinter.x64.expand;

import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * How the values of a signature travel. Arguments take the registers of their class while those last, and the first
 * result takes one too. Any other value is in the store's slot with its own index, which is where the host has it.
 */
final class Passing {
    private final FunctionType signature;
    private final FunctionType inRegisters;

    /** For each argument that has a register, its index among all. */
    private final int[] indices;

    Passing(FunctionType signature) {
        this.signature = signature;
        IntArrayList chosen = new IntArrayList();
        IntArrayList types = new IntArrayList();
        int integers = 0;
        int vectors = 0;
        for (int index = 0; index < signature.parameters().length; index++) {
            int type = lowered(signature.parameters()[index]);
            boolean isInteger = type == ValueType.I32 || type == ValueType.I64;
            if (isInteger ? integers++ < Registers.INTEGER_ARGUMENTS : vectors++ < Registers.VECTOR_ARGUMENTS) {
                chosen.add(index);
                types.add(type);
            }
        }
        indices = chosen.toIntArray();
        int[] results = signature.results();
        inRegisters =
                new FunctionType(types.toIntArray(), results.length == 0 ? results : new int[] {lowered(results[0])});
    }

    /** The type that stands for one of WebAssembly's after expansion. */
    static int lowered(int type) {
        return ValueType.isReference(type) ? ValueType.I64 : type;
    }

    FunctionType signature() {
        return signature;
    }

    /** The signature after expansion. */
    FunctionType inRegisters() {
        return inRegisters;
    }

    /** The type of an expanded call. */
    int resultType() {
        return Typing.resultType(inRegisters.results());
    }

    boolean passesArgumentsInSlots() {
        return indices.length < signature.parameters().length;
    }

    boolean hasRegister(int argument) {
        return Arrays.binarySearch(indices, argument) >= 0;
    }

    /** Which argument a parameter of {@link #inRegisters} is. */
    int argument(int parameter) {
        return indices[parameter];
    }
}
