package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.OPERANDS;
import static dev.sinter.x64.machine.MachineFunction.RESULT;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds where each virtual register is live, by walking back from its reads to its one definition. A jump reads its
 * arguments and writes its target's parameters, so a parameter is also live at the very end of each predecessor.
 */
final class Liveness {
    private final Operands operands;
    private final MachineFunction code;
    private final Positions positions;
    private final IntArrayList[] predecessors;

    // By register: where its life starts, and where it ends in that block, if nothing else reads it.
    private final int[] starts;
    private final int[] ends;

    /** By register, the head of a list in {@link #distantReads}. */
    private final int[] lastDistantRead;

    /** The reads outside the defining block, as pairs of the position after the read and the pair before. */
    private final IntArrayList distantReads = new IntArrayList();

    // The blocks in which the register at hand is live, and until where.
    private final BitSet liveBlocks = new BitSet();
    private final int[] liveUntil;
    private final IntArrayList pending = new IntArrayList();

    private Liveness(Operands operands, Positions positions) {
        this.operands = operands;
        this.code = operands.code();
        this.positions = positions;
        this.predecessors = new IntArrayList[code.blockCount()];
        this.starts = new int[code.registerCount()];
        this.ends = new int[code.registerCount()];
        this.lastDistantRead = new int[code.registerCount()];
        this.liveUntil = new int[code.blockCount()];
        Arrays.fill(starts, NONE);
        Arrays.fill(lastDistantRead, NONE);
        Arrays.setAll(predecessors, _ -> new IntArrayList(2));
    }

    /** A web for each register. */
    static Webs analyse(Operands operands, Positions positions) {
        return new Liveness(operands, positions).run();
    }

    private Webs run() {
        for (int block = 0; block < code.blockCount(); block++) {
            scan(block);
        }
        Webs webs = new Webs(code.registerCount());
        for (int register = Registers.FIRST_VIRTUAL; register < code.registerCount(); register++) {
            if (ends[register] > starts[register] && starts[register] != NONE) {
                webs.add(register, new Web(code.registerClass(register), operands.recipe(register), ranges(register)));
            }
        }
        return webs;
    }

    private void scan(int block) {
        for (int parameter : code.parameters(block)) {
            starts[parameter] = positions.start(block);
        }
        for (int at = code.start(block); at < code.end(block); at++) {
            int late = Positions.late(Positions.step(block, at));
            for (int slot = FIRST; slot < OPERANDS; slot++) {
                if (operands.isRead(at, slot)) {
                    read(code.operand(at, slot), block, operands.isReadLate(at, slot) ? late + 1 : late);
                }
            }
            int result = code.operand(at, RESULT);
            if (Registers.isVirtual(result)) {
                starts[result] = late;
                ends[result] = operands.isRecomputed(result) ? late : late + 1;
            }
        }
        for (int argument : code.arguments(block)) {
            if (!operands.isRecomputed(argument)) {
                read(argument, block, Positions.late(positions.terminator(block)));
            }
        }
        for (int successor : code.successors(block)) {
            predecessors[successor].add(block);
        }
    }

    private void read(int register, int block, int until) {
        if (starts[register] == NONE) {
            throw new IllegalStateException(Registers.name(register) + " is read before it is written");
        }
        if (starts[register] >= positions.start(block)) {
            ends[register] = Math.max(ends[register], until);
        } else {
            ends[register] = positions.end(homeOf(register));
            distantReads.add(until);
            distantReads.add(lastDistantRead[register]);
            lastDistantRead[register] = distantReads.size() - 2;
        }
    }

    private int homeOf(int register) {
        return positions.block(Positions.stepAt(starts[register]));
    }

    private Ranges ranges(int register) {
        Ranges ranges = new Ranges();
        ranges.append(starts[register], ends[register]);
        int home = homeOf(register);
        if (lastDistantRead[register] != NONE) {
            markLiveBlocks(register, home);
            for (int block = liveBlocks.nextSetBit(home); block >= 0; block = liveBlocks.nextSetBit(block + 1)) {
                ranges.append(positions.start(block), liveUntil[block]);
            }
            liveBlocks.clear(home, code.blockCount());
        }
        if (starts[register] == positions.start(home)) {
            Ranges jumps = new Ranges();
            for (int i = 0; i < predecessors[home].size(); i++) {
                int end = positions.end(predecessors[home].getInt(i));
                jumps.append(end - 1, end);
            }
            ranges.addAll(jumps);
        }
        return ranges;
    }

    private void markLiveBlocks(int register, int home) {
        for (int read = lastDistantRead[register]; read != NONE; read = distantReads.getInt(read + 1)) {
            int until = distantReads.getInt(read);
            reach(positions.block(Positions.stepAt(until - 1)), until);
        }
        while (!pending.isEmpty()) {
            IntArrayList sources = predecessors[pending.popInt()];
            for (int i = 0; i < sources.size(); i++) {
                int source = sources.getInt(i);
                if (source < home) {
                    throw new IllegalStateException(Registers.name(register) + " does not dominate a read of it");
                }
                if (source != home) {
                    reach(source, positions.end(source));
                }
            }
        }
    }

    private void reach(int block, int until) {
        if (liveBlocks.get(block)) {
            liveUntil[block] = Math.max(liveUntil[block], until);
        } else {
            liveBlocks.set(block);
            liveUntil[block] = until;
            pending.add(block);
        }
    }
}
