package dev.sinter.opt.exceptions;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A {@code try_table} hands several values to a label only if a function type describes them, and no type can be added
 * while functions are lowered in parallel. So each tag gets one in advance; from {@code -O2}, pruning removes the unused.
 */
public final class HandlerTypes {
    private HandlerTypes() {}

    public static void declare(Program program) {
        Set<FunctionType> missing = new LinkedHashSet<>();
        for (int tag = 0; tag < program.tags().size(); tag++) {
            FunctionType type = requireNonNull(Typing.of(Opcode.CATCH, tag, 0, program));
            int results = type.results().length;
            if (results > 1 && results <= InputLimits.RESULTS) {
                missing.add(type);
            }
        }
        List<DefinedType> types = program.types();
        for (int index = 0; index < types.size() && !missing.isEmpty(); index++) {
            if (types.get(index).composite() instanceof FunctionType present) {
                missing.remove(present);
            }
        }
        // A module in the legacy form must not come to mention exnref.
        if (!missing.isEmpty() && program.hasInstruction(Opcode.TRY_TABLE)) {
            for (FunctionType type : missing) {
                types.add(DefinedType.plain(type, types.size()));
            }
        }
    }
}
