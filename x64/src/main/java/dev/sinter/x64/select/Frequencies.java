package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import java.util.Arrays;

/** Guesses how often each block runs. */
final class Frequencies {
    private Frequencies() {}

    /** For each edge, how many times it is taken in one call. A block's frequency is the sum over its incoming edges. */
    static float[] ofEdges(Body body) {
        float[] frequencies = new float[body.edgeCount()];
        Arrays.fill(frequencies, 1);
        return frequencies;
    }
}
