package dev.sinter.x64.emit;

import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.Trait;
import org.jspecify.annotations.Nullable;

/**
 * A row of the processor's manual, taken apart.
 *
 * @param prefix the one among 66, f2 and f3 that belongs to the opcode, or 0
 * @param map 0 for an opcode of one byte, then 1, 2 and 3 for those after 0f, 0f 38 and 0f 3a
 * @param digit what stands in the reg field, or {@link #ABSENT} if an operand does
 * @param suffix a fixed byte after the opcode, or {@link #ABSENT}
 */
record Encoding(boolean isLocked, int prefix, int map, int opcode, int digit, int suffix, int traits) {
    static final int ABSENT = -1;
    static final int LOCK = 0xf0;

    private static final @Nullable Encoding[] ROWS = new Encoding[Instruction.values().length];

    /** Rows are parsed when they are first used. Threads may race to do so, since the results are equal. */
    static Encoding of(Instruction instruction) {
        Encoding row = ROWS[instruction.ordinal()];
        if (row == null) {
            int traits = instruction.form() == Form.RVMR ? Trait.IMM8 : 0;
            for (int trait = 1; trait != 0; trait <<= 1) {
                traits |= instruction.has(trait) ? trait : 0;
            }
            row = parse(instruction.encoding(), traits);
            ROWS[instruction.ordinal()] = row;
        }
        return row;
    }

    static Encoding parse(String text, int traits) {
        String[] words = text.split(" ", -1);
        int end = words.length;
        int digit = words[end - 1].startsWith("/") ? Integer.parseInt(words[--end].substring(1)) : ABSENT;
        int[] bytes = new int[end + 1];
        for (int i = 0; i < end; i++) {
            bytes[i] = Integer.parseInt(words[i], 16);
        }
        bytes[end] = ABSENT;

        boolean isLocked = bytes[0] == LOCK;
        int next = isLocked ? 1 : 0;
        int prefix = bytes[next] == 0x66 || bytes[next] == 0xf2 || bytes[next] == 0xf3 ? bytes[next++] : 0;
        int map = bytes[next] != 0x0f ? 0 : bytes[next + 1] == 0x38 ? 2 : bytes[next + 1] == 0x3a ? 3 : 1;
        next += Math.min(map, 2);
        return new Encoding(isLocked, prefix, map, bytes[next], digit, bytes[next + 1], traits);
    }

    boolean has(int anyOfTraits) {
        return (traits & anyOfTraits) != 0;
    }

    /** The same with a number added to the opcode, as a condition's code is. */
    Encoding plus(int code) {
        return new Encoding(isLocked, prefix, map, opcode + code, digit, suffix, traits);
    }
}
