package dev.sinter.ir.program;

import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that layout gives an address, all in one piece: a variable, a constant or a string.
 *
 * @param section the output section that gathers it, such as {@code .rodata}
 * @param alignment the binary logarithm of its alignment
 * @param traits a union of this class's constants
 * @param origin the input file that defined it, if one did
 */
public record DataObject(
        String name,
        String section,
        int alignment,
        int traits,
        Slice bytes,
        Relocations relocations,
        @Nullable String origin) {
    public static final int READ_ONLY = 1;

    /** The bytes are the first value of a copy that each thread has. */
    public static final int THREAD_LOCAL = 1 << 1;

    /** The program may find it by walking its section, so it is never dropped, split, folded or reordered. */
    public static final int RETAINED = 1 << 2;

    /** A string literal, whose address may lie within another one. */
    public static final int STRING = 1 << 3;

    /** All its bytes are zero, so a fresh memory holds it already. */
    public static final int ZEROED = 1 << 4;

    public DataObject with(Relocations newRelocations) {
        return new DataObject(name, section, alignment, traits, bytes, newRelocations, origin);
    }

    /** The same variable with another first value, which no longer shares bytes with a string. */
    public DataObject withContent(Slice newBytes, Relocations newRelocations) {
        boolean isZeroed = has(ZEROED)
                && newRelocations.count() == 0
                && Arrays.equals(newBytes.toArray(), new byte[newBytes.length()]);
        String home = has(ZEROED) && !isZeroed ? ".data" + section.substring(".bss".length()) : section;
        int kept = traits & ~(isZeroed ? STRING : STRING | ZEROED);
        return new DataObject(name, home, alignment, kept, newBytes, newRelocations, origin);
    }

    /** The same object with at least this alignment, which a string could not keep within another. */
    public DataObject alignedTo(int logarithm) {
        int stricter = Math.max(alignment, logarithm);
        return new DataObject(name, section, stricter, traits & ~STRING, bytes, relocations, origin);
    }

    public boolean has(int anyOfTraits) {
        return (traits & anyOfTraits) != 0;
    }
}
