package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.OPERANDS;
import static dev.sinter.x64.machine.MachineFunction.RESULT;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.List;

/** Who has each physical register at each position. One of these serves function after function. */
final class Occupancy {
    private final RegisterBits taken = new RegisterBits();

    /** Where the code itself names or clobbers a register. */
    private final RegisterBits fixed = new RegisterBits();

    /** Where a range of an assigned interval starts. {@link #owners} is valid there alone. */
    private final RegisterBits starts = new RegisterBits();

    private final Interval[][] owners = new Interval[Registers.FIRST_VIRTUAL][0];
    private int positionCount;

    /** Starts on a function, with only its fixed registers taken. */
    void reset(Positions positions) {
        positionCount = Positions.early(positions.stepCount());
        fixed.reset(positionCount);
        starts.reset(positionCount);
        int[] liveUntil = new int[Registers.FIRST_VIRTUAL];
        for (int block = 0; block < positions.code().blockCount(); block++) {
            reserveFixed(positions, block, liveUntil);
        }
        taken.copy(fixed, positionCount);
    }

    private void reserveFixed(Positions positions, int block, int[] liveUntil) {
        MachineFunction code = positions.code();
        int live = 0;
        for (int at = code.end(block) - 1; at >= code.start(block); at--) {
            int late = Positions.late(Positions.step(block, at));
            int written = code.instruction(at).clobbers() | physical(code.operand(at, RESULT));
            for (int rest = written; rest != 0; rest &= rest - 1) {
                int register = Integer.numberOfTrailingZeros(rest);
                fixed.set(register, late, (live & Registers.bit(register)) == 0 ? late + 1 : liveUntil[register]);
            }
            live &= ~written;

            int read = code.implicitReads(at);
            for (int slot = FIRST; slot < OPERANDS; slot++) {
                read |= physical(code.operand(at, slot));
            }
            read &= Registers.INTEGERS | Registers.VECTORS;
            for (int rest = read & ~live; rest != 0; rest &= rest - 1) {
                liveUntil[Integer.numberOfTrailingZeros(rest)] =
                        code.instruction(at).form().isTied() ? late + 1 : late;
            }
            live |= read;
        }
        for (; live != 0; live &= live - 1) {
            int register = Integer.numberOfTrailingZeros(live);
            fixed.set(register, positions.start(block), liveUntil[register]);
        }
    }

    private static int physical(int register) {
        return Registers.isPhysical(register) ? Registers.bit(register) : 0;
    }

    /** Which of the candidates nobody has in a range. */
    int free(int candidates, int from, int to) {
        return taken.clearAmong(candidates, from, to);
    }

    int free(Interval interval) {
        return clearThroughout(taken, interval);
    }

    /** The registers that evictions could free for the interval. */
    int obtainable(Interval interval) {
        return clearThroughout(fixed, interval);
    }

    private static int clearThroughout(RegisterBits bits, Interval interval) {
        int candidates = interval.web.registerClass.registers();
        Ranges ranges = interval.ranges;
        for (int i = 0; i < ranges.count() && candidates != 0; i++) {
            candidates = bits.clearAmong(candidates, ranges.from(i), ranges.to(i));
        }
        return candidates;
    }

    /** The first position in a range at which the register is taken, or {@link MachineFunction#NONE}. */
    int firstTaken(int register, int from, int to) {
        return taken.first(register, from, to);
    }

    int lastTaken(int register, int from, int to) {
        return taken.last(register, from, to);
    }

    /**
     * Lists the intervals that keep another from an {@link #obtainable} register. Gives up, with false, on meeting one
     * that weighs {@code tooHeavy} or on meeting more than {@code limit}.
     */
    boolean findRivals(Interval interval, int register, float tooHeavy, int limit, List<Interval> rivals) {
        rivals.clear();
        Ranges ranges = interval.ranges;
        for (int i = 0; i < ranges.count(); i++) {
            int position = taken.first(register, ranges.from(i), ranges.to(i));
            while (position != NONE) {
                Interval rival = owners[register][starts.last(register, 0, position + 1)];
                if (!rivals.contains(rival)) {
                    if (rival.weight >= tooHeavy || rivals.size() == limit) {
                        return false;
                    }
                    rivals.add(rival);
                }
                position = starts.first(register, position + 1, ranges.to(i));
            }
        }
        return true;
    }

    void assign(Interval interval, int register) {
        if (owners[register].length < positionCount) {
            owners[register] = new Interval[positionCount];
        }
        Ranges ranges = interval.ranges;
        for (int i = 0; i < ranges.count(); i++) {
            taken.set(register, ranges.from(i), ranges.to(i));
            starts.set(register, ranges.from(i), ranges.from(i) + 1);
            owners[register][ranges.from(i)] = interval;
        }
        interval.register = register;
        interval.web.lastRegister = register;
    }

    void release(Interval interval) {
        Ranges ranges = interval.ranges;
        for (int i = 0; i < ranges.count(); i++) {
            taken.clear(interval.register, ranges.from(i), ranges.to(i));
            starts.clear(interval.register, ranges.from(i), ranges.from(i) + 1);
        }
        interval.register = NONE;
    }
}
