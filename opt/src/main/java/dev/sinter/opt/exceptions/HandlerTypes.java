package dev.sinter.opt.exceptions;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.List;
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
        List<FunctionType> missing = new ArrayList<>(0);
        for (int tag = 0; tag < program.tags().size(); tag++) {
            FunctionType type = requireNonNull(Typing.of(Opcode.CATCH, tag, 0, program));
            int results = type.results().length;
            if (results > 1 && results <= FunctionType.MAX_RESULTS && program.findType(type) < 0) {
                missing.add(type);
            }
        }
        // A module in the legacy form must not come to mention exnref.
        if (!missing.isEmpty() && hasTryTable(compilation)) {
            for (FunctionType type : missing) {
                program.typeIndexFor(type);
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
