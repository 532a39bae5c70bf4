package dev.sinter.opt.prune;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.type.FunctionType;
import java.util.HashMap;
import java.util.Map;

/** Tells which types an indirect call cannot tell apart. */
final class Signatures {
    private Signatures() {}

    /**
     * For each type, the first that is equal to it. With garbage collection a call also matches subtypes, so all types
     * count as the first.
     */
    static int[] of(Program program) {
        int[] signatures = new int[program.types().size()];
        if (Renumbering.canMoveTypes(program)) {
            Map<FunctionType, Integer> firsts = new HashMap<>();
            for (int type = 0; type < signatures.length; type++) {
                Integer first = firsts.putIfAbsent(program.signature(type), type);
                signatures[type] = first == null ? type : first;
            }
        }
        return signatures;
    }
}
