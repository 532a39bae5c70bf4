package dev.sinter.x64.prepare;

import dev.sinter.ir.program.Function;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputException;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Objects;

/** Says why a function has no SSA form, and so no machine code. */
final class Refusals {
    private Refusals() {}

    /** For a function that the lifter declined. If no opcode is the reason, a type is. */
    static InputException unsupported(Function function) {
        InstructionReader in = new InstructionReader(Objects.requireNonNull(function.code()));
        in.readLocals(IntArrays.EMPTY_ARRAY);
        while (in.hasMore()) {
            Opcode opcode = in.next();
            String feature = switch (opcode.feature()) {
                case EXCEPTIONS -> "exception handling";
                case GARBAGE_COLLECTION -> "garbage collection or typed references";
                case RELAXED_SIMD -> "relaxed SIMD";
                default -> null;
            };
            if (feature != null) {
                return unsupported(function, feature + " (" + opcode + ")");
            }
        }
        return unsupported(function, "a reference type other than funcref and externref");
    }

    private static InputException unsupported(Function function, String feature) {
        return new InputException(
                subject(function) + " uses " + feature + ", which Sinter does not compile to x86-64",
                "build the module without it, or run it in another engine");
    }

    static InputException tooLarge(Function function) {
        return new InputException(
                subject(function) + " has too many locals live across too many blocks to compile in reasonable time",
                "split the function, or build it with optimisation");
    }

    private static String subject(Function function) {
        return function.origin() + ": function " + function.name();
    }
}
