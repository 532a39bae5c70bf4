package dev.sinter.x64.prepare;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.expand.Restrictions;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Objects;

/** Says why a function can have no machine code. */
final class Refusals {
    private Refusals() {}

    static void check(Program program, Function function) {
        if (!program.features().contains(Feature.GARBAGE_COLLECTION)) {
            return;
        }
        InstructionReader in = new InstructionReader(Objects.requireNonNull(function.code()));
        for (int type : in.readLocals(IntArrays.EMPTY_ARRAY)) {
            checkType(function, type);
        }
        while (in.hasMore()) {
            Opcode opcode = in.next();
            if (opcode.feature() == Feature.GARBAGE_COLLECTION) {
                throw Restrictions.unsupported(
                        subject(function), "garbage collection or typed references (" + opcode + ")");
            }
            switch (opcode.immediate()) {
                case BLOCK_TYPE -> checkType(function, in.type());
                case HEAP_TYPE -> checkType(function, ValueType.reference(in.type(), true));
                case VALUE_TYPES -> checkType(function, in.list().getInt(0));
                default -> {}
            }
        }
    }

    private static void checkType(Function function, int type) {
        if (!Restrictions.allows(type)) {
            throw Restrictions.unsupported(
                    subject(function), "a reference type other than funcref, externref and exnref");
        }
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
