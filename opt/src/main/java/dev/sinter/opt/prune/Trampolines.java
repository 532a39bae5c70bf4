package dev.sinter.opt.prune;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;

/** Shrinks the duplicates that must keep their identity to one call of their original, which costs time to save bytes. */
final class Trampolines {
    /** The bytes that a trampoline must save to be worth its call. */
    private static final int LEAST_SAVING = 8;

    private Trampolines() {}

    /** {@code originals} gives, for each function, itself or an identical one that is its own original. */
    static void make(Program program, int[] originals) {
        CodeWalk.forEach(program, (function, code) -> {
            Code shorter = originals[function] == function ? code : trampoline(program, originals[function]);
            boolean saves =
                    shorter.bytes().length() + LEAST_SAVING <= code.bytes().length();
            program.functions().get(function).setCode(saves ? shorter : callingOriginals(code, originals));
        });
    }

    /** A tail call, where there are any, so that a loop of them through a table still needs no stack. */
    private static Code trampoline(Program program, int original) {
        ByteWriter out = new ByteWriter();
        out.u32(0);
        for (int local = 0; local < program.functionType(original).parameters().length; local++) {
            Opcode.LOCAL_GET.write(out);
            out.u32(local);
        }
        (program.features().contains(Feature.TAIL_CALL) ? Opcode.RETURN_CALL : Opcode.CALL).write(out);
        Relocations relocations = new Relocations(1);
        relocations.add(out.size(), RelocationType.FUNCTION_INDEX_LEB, original, 0);
        out.u32(original);
        Opcode.END.write(out);
        return new Code(out.toSlice(), relocations);
    }

    private static Code callingOriginals(Code code, int[] originals) {
        int[] targets = new int[code.relocations().count()];
        for (int i = 0; i < targets.length; i++) {
            int target = code.relocations().target(i);
            targets[i] = Shape.isCall(code, i) ? originals[target] : target;
        }
        return code.withRelocations(code.relocations().withTargets(targets));
    }
}
