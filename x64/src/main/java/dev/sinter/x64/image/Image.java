package dev.sinter.x64.image;

import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.abi.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled module. Nothing writes to the arrays.
 *
 * @param code runs from any address that is a multiple of 64, and needs no relocation
 * @param data what the segments are copied from
 * @param routines the offset of each {@link Routine}, by its ordinal
 * @param initialiser the offset of the entry that sets up an instance
 * @param symbols in the order of their offsets
 * @param partitions in the same order; there is one at least
 * @param instruments null unless it was compiled with probes or machine passes
 */
public record Image(
        byte[] code,
        byte[] data,
        int[] routines,
        int initialiser,
        List<Symbol> symbols,
        Spans spans,
        Linkage linkage,
        List<Partition> partitions,
        @Nullable Instruments instruments) {
    /** An image that is all one partition. */
    public Image(
            byte[] code,
            byte[] data,
            int[] routines,
            int initialiser,
            List<Symbol> symbols,
            Spans spans,
            Linkage linkage,
            @Nullable Instruments instruments) {
        this(
                code,
                data,
                routines,
                initialiser,
                symbols,
                spans,
                linkage,
                List.of(new Partition(0, code.length, List.of())),
                instruments);
    }

    /** Where code of this size expects its {@link InstrumentRecord}. */
    public static int recordOffset(int codeBytes) {
        return Math.ceilDiv(codeBytes, InstrumentRecord.ALIGNMENT) * InstrumentRecord.ALIGNMENT;
    }

    public int offsetOf(Routine routine) {
        return routines[routine.ordinal()];
    }
}
