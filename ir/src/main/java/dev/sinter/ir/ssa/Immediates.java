package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.RelocationType.Base;

/**
 * How an instruction's two words, {@link Body#immediate} and {@link Body#extra}, hold its immediates. An unused word
 * is zero, so equal instructions have equal words.
 *
 * <table>
 *   <caption>The two words, by kind of instruction</caption>
 *   <tr><th>Instruction<th>immediate<th>extra
 *   <tr><td>scalar constant<td>its bits, sign-extended if there are 32<td>
 *   <tr><td>v128.const, shuffle<td>low half<td>high half
 *   <tr><td>one or two indices<td>the first, in the binary format's order<td>the second
 *   <tr><td>lane operation<td>the lane<td>
 *   <tr><td>memory access<td>the offset, or the symbol's addend<td>{@link #access}
 *   <tr><td>data.address, func.address<td>the addend<td>{@link #symbol(int, Base)}
 *   <tr><td>stack.slot<td>its size in bytes<td>the binary logarithm of its alignment
 *   <tr><td>ref.null, ref.test, ref.cast<td>the heap type<td>
 *   <tr><td>catch, catch_all<td>the tag, if any<td>{@link Handlers#LEGACY}, or 0
 *   <tr><td>result<td>which result of its operand<td>
 * </table>
 */
public final class Immediates {
    public static final int NO_SYMBOL = -1;

    private static final int LANE_SHIFT = 3;
    private static final int BASE_SHIFT = 7;
    private static final int MEMORY_SHIFT = 9;
    private static final int SYMBOL_SHIFT = 32;
    private static final Base[] BASES = Base.values();

    private Immediates() {}

    /** An access at a plain offset; {@code alignment} is a binary logarithm. */
    public static long access(int memory, int alignment, int lane) {
        return (long) memory << MEMORY_SHIFT | (long) lane << LANE_SHIFT | alignment;
    }

    /** The address of a data symbol or function. Joined to an {@link #access} with {@code |}, it adds to the offset. */
    public static long symbol(int index, Base base) {
        return (index + 1L) << SYMBOL_SHIFT | (long) base.ordinal() << BASE_SHIFT;
    }

    /** The data symbol or function, or {@link #NO_SYMBOL}. */
    public static int symbol(long extra) {
        return (int) (extra >>> SYMBOL_SHIFT) - 1;
    }

    public static Base base(long extra) {
        return BASES[(int) extra >> BASE_SHIFT & 3];
    }

    public static int memory(long extra) {
        return (int) extra >>> MEMORY_SHIFT;
    }

    /** The same access, to another memory. */
    public static long inMemory(long extra, int memory) {
        return extra ^ (long) (memory(extra) ^ memory) << MEMORY_SHIFT;
    }

    /** The same access, at a plain offset. */
    public static long withoutSymbol(long extra) {
        return access(memory(extra), alignment(extra), lane(extra));
    }

    /** What accesses to the same bytes have in common: their memory and any symbol. */
    public static long withoutAlignmentOrLane(long extra) {
        return extra >>> BASE_SHIFT << BASE_SHIFT;
    }

    public static int alignment(long extra) {
        return (int) extra & 7;
    }

    public static int lane(long extra) {
        return (int) extra >> LANE_SHIFT & 15;
    }
}
