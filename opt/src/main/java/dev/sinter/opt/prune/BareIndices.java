package dev.sinter.opt.prune;

import dev.sinter.ir.program.Program;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.type.ValueType;
import java.util.function.UnaryOperator;

/** Gives a relocation to each index that has none, so that no later pass need decode code to find its references. */
public final class BareIndices {
    private BareIndices() {}

    /** Makes the program {@linkplain Program#isFullyRelocated fully relocated}, unless it is already. */
    public static void relocate(Compilation compilation) {
        Program program = compilation.program();
        if (program.isFullyRelocated()) {
            return;
        }
        compilation.forEachFunction(
                "relocate",
                (function, code, _) -> program.functions().get(function).setCode(code.fullyRelocated(true)));
        UnaryOperator<Code> expressions = expression -> expression.fullyRelocated(false);
        program.globals().replaceAll(global -> global.mapCode(expressions));
        program.tables().replaceAll(table -> table.mapCode(expressions));
        program.elementSegments().replaceAll(segment -> withIndices(segment).mapCode(expressions));
        program.dataSegments().replaceAll(segment -> segment.mapCode(expressions));
        program.markFullyRelocated();
    }

    /** A list of indices is shorter than one of {@code ref.func}s, and is the form whose entries can be pruned. */
    private static ElementSegment withIndices(ElementSegment segment) {
        if (segment.type() != ValueType.FUNCREF || !(segment.items() instanceof ElementSegment.Expressions items)) {
            return segment;
        }
        int[] functions = new int[segment.length()];
        for (int i = 0; i < functions.length; i++) {
            InstructionReader in = new InstructionReader(items.expressions().get(i));
            Opcode first = in.next();
            functions[i] = in.index();
            if (first != Opcode.REF_FUNC || in.next() != Opcode.END) {
                return segment;
            }
        }
        return ElementSegment.of(segment.mode(), functions);
    }
}
