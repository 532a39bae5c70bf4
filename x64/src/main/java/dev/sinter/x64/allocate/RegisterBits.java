package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.Arrays;

/** A bit for each physical register at each position. All registers' words for the same positions lie together. */
final class RegisterBits {
    private static final int STRIDE = Registers.FIRST_VIRTUAL;

    private long[] words = {};

    void reset(int positionCount) {
        int length = length(positionCount);
        if (words.length < length) {
            words = new long[length];
        } else {
            Arrays.fill(words, 0, length, 0);
        }
    }

    void copy(RegisterBits other, int positionCount) {
        reset(positionCount);
        System.arraycopy(other.words, 0, words, 0, length(positionCount));
    }

    private static int length(int positionCount) {
        return STRIDE * ((positionCount >> 6) + 1);
    }

    /** The bits of a word that lie in a range, which reaches the word. */
    private static long mask(int word, int from, int to) {
        return (word == from >> 6 ? -1L << from : -1L) & (word == (to - 1) >> 6 ? -1L >>> -to : -1L);
    }

    void set(int register, int from, int to) {
        for (int word = from >> 6; word << 6 < to; word++) {
            words[STRIDE * word + register] |= mask(word, from, to);
        }
    }

    void clear(int register, int from, int to) {
        for (int word = from >> 6; word << 6 < to; word++) {
            words[STRIDE * word + register] &= ~mask(word, from, to);
        }
    }

    /** Those of the registers, which are of one kind, that have no bit in a range. */
    int clearAmong(int registers, int from, int to) {
        int first = (registers & Registers.INTEGERS) == 0 ? Registers.XMM0 : 0;
        int clear = registers;
        for (int word = from >> 6; word << 6 < to && clear != 0; word++) {
            long mask = mask(word, from, to);
            for (int register = first; register < first + Registers.XMM0; register++) {
                clear &= (words[STRIDE * word + register] & mask) == 0 ? -1 : ~(1 << register);
            }
        }
        return clear;
    }

    /** The first set position in a range, which may be empty, or {@link MachineFunction#NONE}. */
    int first(int register, int from, int to) {
        for (int word = from >> 6; word << 6 < to; word++) {
            long bits = words[STRIDE * word + register] & mask(word, from, to);
            if (bits != 0) {
                return (word << 6) + Long.numberOfTrailingZeros(bits);
            }
        }
        return MachineFunction.NONE;
    }

    int last(int register, int from, int to) {
        for (int word = (to - 1) >> 6; word >= from >> 6; word--) {
            long bits = words[STRIDE * word + register] & mask(word, from, to);
            if (bits != 0) {
                return (word << 6) + 63 - Long.numberOfLeadingZeros(bits);
            }
        }
        return MachineFunction.NONE;
    }
}
