package dev.sinter.opt.prune;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.validate.Subtyping;

/** Tells which types an indirect call cannot tell apart. */
final class Signatures {
    private Signatures() {}

    /** For each type, the first that is equal to it or, since a call also matches subtypes, to its greatest supertype. */
    static int[] of(Program program) {
        int[] signatures = new int[program.types().size()];
        Subtyping subtyping = new Subtyping(program.types());
        for (int type = 0; type < signatures.length; type++) {
            int supertype = program.types().get(type).supertype();
            signatures[type] =
                    supertype == DefinedType.NO_SUPERTYPE ? subtyping.canonicalIndex(type) : signatures[supertype];
        }
        return signatures;
    }
}
