package dev.sinter.opt.prune;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceTable;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Folds identical types, constants and functions. A function that {@linkplain Exposure#escapes escapes} has an identity
 * that the host can see, so it takes the place of its duplicates but never gives up its own. A duplicate whose
 * address is taken leaves a {@linkplain Function#standIn stand-in}, so that the two addresses still differ.
 */
public final class Duplicates {
    private Duplicates() {}

    public static void fold(Compilation compilation) {
        foldTypesAndConstants(compilation.program());
        foldFunctions(compilation.program(), compilation.goal().level().favoursSize());
    }

    private static void foldTypesAndConstants(Program program) {
        Renumbering renumbering = new Renumbering(program);
        if (Renumbering.canMoveTypes(program)) {
            int[] firsts = Signatures.of(program);
            BitSet staying = new BitSet();
            for (int type = 0; type < firsts.length; type++) {
                staying.set(firsts[type]);
                renumbering.redirect(IndexSpace.TYPE, type, firsts[type]);
            }
            renumbering.arrange(IndexSpace.TYPE, Renumbering.members(staying));
        }
        EqualConstants.fold(program, renumbering);
        renumbering.apply();
    }

    private static void foldFunctions(Program program, boolean favoursSize) {
        int[] classes = Congruence.classes(program);
        Exposure exposure = Exposure.of(program);
        BitSet addressed = program.addressTakenFunctions();
        int[] originals = originals(classes, exposure, addressed);
        for (int index = 0; index < originals.length; index++) {
            if (index == originals[index]) {
                continue;
            }
            Function original = program.functions().get(originals[index]);
            Function duplicate = program.functions().get(index);
            original.setPromises(original.promises().sharedWith(duplicate.promises()));
            if (favoursSize || !exposure.escapes(index)) {
                shareAnnotations(original, duplicate, program.sources());
            }
        }
        if (favoursSize) {
            Trampolines.make(program, originals);
        }
        Renumbering renumbering = new Renumbering(program);
        BitSet staying = new BitSet();
        for (int index = 0; index < classes.length; index++) {
            boolean keepsIdentity = index == originals[index] || exposure.escapes(index);
            staying.set(index, keepsIdentity || addressed.get(index));
            if (!keepsIdentity) {
                renumbering.redirect(IndexSpace.FUNCTION, index, originals[index]);
                program.functions().set(index, program.functions().get(index).standIn(originals[index]));
            }
        }
        renumbering.arrange(IndexSpace.FUNCTION, Renumbering.members(staying));
        renumbering.apply();
    }

    /** Code that serves for two functions keeps its lines and its hints only if they are true of both. */
    private static void shareAnnotations(Function original, Function duplicate, SourceTable sources) {
        Code code = original.code();
        Code other = duplicate.code();
        if (code != null && other != null) {
            code = showSameLines(code.provenance(), other.provenance(), sources) ? code : code.with(Provenance.NONE);
            original.setCode(code.hints().agreeWith(other.hints()) ? code : code.with(BranchHints.NONE));
        }
    }

    private static boolean showSameLines(Provenance one, Provenance other, SourceTable sources) {
        boolean areAlike = Arrays.equals(one.offsets(), other.offsets())
                && one.calls().size() == other.calls().size();
        for (int i = 0; areAlike && i < one.locations().length; i++) {
            areAlike = areAlike(one.locations()[i], other.locations()[i], sources);
        }
        for (int i = 0; areAlike && i < one.calls().size(); i++) {
            areAlike =
                    areAlike(one.calls().get(i).caller(), other.calls().get(i).caller(), sources);
        }
        return areAlike;
    }

    private static boolean areAlike(long one, long other, SourceTable sources) {
        return Provenance.call(one) == Provenance.call(other)
                && sources.areAlike(Provenance.position(one), Provenance.position(other));
    }

    /** For each function, the member of its class that serves for all. */
    private static int[] originals(int[] classes, Exposure exposure, BitSet addressed) {
        int[] byClass = new int[classes.length];
        Arrays.fill(byClass, Function.NO_FUNCTION);
        for (int index = 0; index < classes.length; index++) {
            int rival = byClass[classes[index]];
            if (rival == Function.NO_FUNCTION
                    || claim(index, exposure, addressed) > claim(rival, exposure, addressed)) {
                byClass[classes[index]] = index;
            }
        }
        int[] originals = new int[classes.length];
        for (int index = 0; index < classes.length; index++) {
            originals[index] = byClass[classes[index]];
        }
        return originals;
    }

    /** The original is best a function that must stay anyway. */
    private static int claim(int function, Exposure exposure, BitSet addressed) {
        return exposure.escapes(function) ? 2 : addressed.get(function) ? 1 : 0;
    }
}
