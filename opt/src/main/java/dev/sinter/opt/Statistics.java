package dev.sinter.opt;

import java.util.Map;

/**
 * What the optimiser did.
 *
 * @param optimised functions that have a new body
 * @param kept functions that keep their input body because the new one was larger
 * @param carriedThrough functions left as they were because they use exceptions, garbage collection or relaxed SIMD
 * @param tooLarge functions left as they were because they exhausted a budget or needed too many locals
 * @param bytesBefore the size of all bodies before, estimated as if relocations had their shortest encodings
 * @param nanoseconds the time in each pass, in the pipeline's order, summed over threads
 */
public record Statistics(
        int optimised,
        int kept,
        int carriedThrough,
        int tooLarge,
        long bytesBefore,
        long bytesAfter,
        Map<String, Long> nanoseconds) {}
