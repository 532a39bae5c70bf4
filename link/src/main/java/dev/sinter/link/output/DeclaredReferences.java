package dev.sinter.link.output;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Code may use {@code ref.func} only on a function that the module also names outside its code. */
public final class DeclaredReferences {
    private DeclaredReferences() {}

    /** Adds a segment that declares each function that needs it. A reference with no relocation is declared already. */
    static void complete(Program program) {
        BitSet undeclared = new BitSet();
        for (Function function : program.functions()) {
            mark(function.code(), undeclared, true);
        }
        if (undeclared.isEmpty()) {
            return;
        }
        for (Export export : program.exports()) {
            if (export.kind() == ExternalType.Kind.FUNCTION) {
                undeclared.clear(export.index());
            }
        }
        for (Entity<GlobalType> global : program.globals()) {
            mark(global.initializer(), undeclared, false);
        }
        for (ElementSegment segment : program.elementSegments()) {
            clearItems(segment.items(), undeclared);
        }
        if (!undeclared.isEmpty()) {
            program.elementSegments()
                    .add(ElementSegment.of(SegmentMode.Inactive.DECLARED, Renumbering.members(undeclared)));
        }
    }

    private static void clearItems(ElementSegment.Items items, BitSet undeclared) {
        if (items instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                undeclared.clear(function);
            }
        } else if (items instanceof ElementSegment.Expressions expressions) {
            for (Code expression : expressions.expressions()) {
                mark(expression, undeclared, false);
            }
        }
    }

    /** Sets or clears the bit of each function of which the code makes a reference. */
    public static void mark(@Nullable Code code, BitSet functions, boolean value) {
        for (int i = 0; code != null && i < code.relocations().count(); i++) {
            if (code.relocations().type(i) == RelocationType.FUNCTION_INDEX_LEB && code.follows(Opcode.REF_FUNC, i)) {
                functions.set(code.relocations().target(i), value);
            }
        }
    }
}
