package dev.sinter.opt;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the optimiser did.
 *
 * @param fates what became of each function in the first round
 * @param bytesBefore the size of all bodies before, estimated as if relocations had their shortest encodings
 * @param nanoseconds the time in each pass, in the order of their first runs; for a function's, summed over threads
 */
public record Statistics(List<Fate> fates, long bytesBefore, long bytesAfter, Map<String, Long> nanoseconds) {
    public int count(Fate fate) {
        return Collections.frequency(fates, fate);
    }

    /** This work, and then a clean-up. */
    public Statistics then(Statistics cleanUp) {
        Map<String, Long> times = new LinkedHashMap<>(nanoseconds);
        cleanUp.nanoseconds.forEach((pass, time) -> times.merge(pass, time, Long::sum));
        return new Statistics(fates, bytesBefore, cleanUp.bytesAfter, times);
    }
}
