package dev.sinter.opt.exceptions;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A {@code try_table} hands several values to a label only if a function type describes them, and no type can be added
 * while functions are lowered in parallel. So each tag gets one in advance; from {@code -O2}, pruning removes the unused.
 */
public final class HandlerTypes {
    public static final String NAME = "handler-types";

    /** No pass brings the first {@code try_table} into a program, so a search that has found none is not repeated. */
    private boolean mayHaveTryTable = true;

    public void declare(Compilation compilation) {
        Program program = compilation.program();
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
        if (!missing.isEmpty() && hasTryTable(compilation)) {
            for (FunctionType type : missing) {
                types.add(DefinedType.plain(type, types.size()));
            }
        }
    }

    private boolean hasTryTable(Compilation compilation) {
        if (mayHaveTryTable) {
            List<Function> functions = compilation.program().functions();
            AtomicBoolean isFound = new AtomicBoolean();
            compilation.forEachFunction(NAME, (function, _, _) -> {
                if (!isFound.get() && functions.get(function).hasInstruction(Opcode.TRY_TABLE)) {
                    isFound.set(true);
                }
            });
            mayHaveTryTable = isFound.get();
        }
        return mayHaveTryTable;
    }
}
