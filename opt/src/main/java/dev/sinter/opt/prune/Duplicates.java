package dev.sinter.opt.prune;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Folds identical types, constants and functions. A function that {@linkplain Exposure#escapes escapes} has an identity
 * that the host can see, so it takes the place of its duplicates but never gives up its own. A duplicate whose
 * address is taken leaves a {@linkplain Function#standIn stand-in}, so that the two addresses still differ.
 */
public final class Duplicates {
    private static final int NONE = -1;

    private Duplicates() {}

    public static void fold(Program program) {
        foldTypesAndConstants(program);
        foldFunctions(program);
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

    private static void foldFunctions(Program program) {
        int[] classes = Congruence.classes(program);
        Exposure exposure = Exposure.of(program);
        BitSet addressed = program.addressTakenFunctions();
        int[] originals = new int[classes.length];
        Arrays.fill(originals, NONE);
        for (int index = 0; index < classes.length; index++) {
            int rival = originals[classes[index]];
            if (rival == NONE || claim(index, exposure, addressed) > claim(rival, exposure, addressed)) {
                originals[classes[index]] = index;
            }
        }
        Renumbering renumbering = new Renumbering(program);
        BitSet staying = new BitSet();
        for (int index = 0; index < classes.length; index++) {
            int original = originals[classes[index]];
            boolean keepsIdentity = index == original || exposure.escapes(index);
            staying.set(index, keepsIdentity || addressed.get(index));
            if (!keepsIdentity) {
                renumbering.redirect(IndexSpace.FUNCTION, index, original);
                if (addressed.get(index)) {
                    program.functions()
                            .set(index, program.functions().get(index).standIn(original));
                }
            }
        }
        renumbering.arrange(IndexSpace.FUNCTION, Renumbering.members(staying));
        renumbering.apply();
    }

    /** The original is best a function that must stay anyway. */
    private static int claim(int function, Exposure exposure, BitSet addressed) {
        return exposure.escapes(function) ? 2 : addressed.get(function) ? 1 : 0;
    }
}
