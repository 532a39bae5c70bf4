package dev.sinter.opt.share;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * How values flow through locals: which are live where, and which accesses of a local belong to one <i>variable</i>.
 *
 * <p>Register allocation puts unrelated values in one local, and differently in each copy of some code. So within a
 * stretch of code a write starts a new variable, unless a value can get from one side of it to the other by going
 * around it. That takes a branch to, or the other arm of, a block that encloses the write, with the local live there;
 * such a block <i>ties</i> the write to the accesses before it, if the block is within the stretch.
 *
 * <p>A set of locals is one word, with a bit for each of the first 64 that a function writes. Writes of the others
 * stay where they are.
 */
final class LocalFlow {
    /** Liveness takes a sweep for each level of loops. The last sweep assumes that all is live at their starts. */
    private static final int MAX_SWEEPS = 12;

    /** A block this far out from a write is taken to tie it. */
    private static final int MAX_UNTIED_BLOCKS = 16;

    private static final int NONE = Listing.NONE;

    final Listing listing;
    private final long[] live;

    /** For each access, the number of its local's bit, or {@link #NONE}. */
    private final byte[] bits;

    private final int[] previous;
    private final int[] anchors;

    /** The blocks around a sweep's position: the opener, and what is live at the label and in the other arm. */
    private final IntArrayList openers = new IntArrayList();

    private final LongArrayList liveAtLabel = new LongArrayList();
    private final LongArrayList liveOtherwise = new LongArrayList();

    LocalFlow(Listing listing) {
        this.listing = listing;
        int length = listing.at.length;
        live = new long[length];
        bits = new byte[length];
        previous = new int[length];
        anchors = new int[length];
        for (int function = 0; function < listing.functions.size(); function++) {
            int start = listing.start(function);
            int end = listing.start(function + 1);
            linkAccesses(start, end, listing.functions.get(function).locals().length);
            boolean isSettled = false;
            for (int sweep = 1; sweep <= MAX_SWEEPS && !isSettled; sweep++) {
                isSettled = sweep(start, end, sweep == MAX_SWEEPS);
            }
        }
    }

    /** The locals that may be read after a stretch, which may also be left by the branch at the offset {@code exit}. */
    long liveAfter(int start, int length, int exit) {
        return live[start + length] | (exit == NONE ? 0 : liveAtTarget(start + exit));
    }

    private long liveAtTarget(int branch) {
        return live[listing.landing(listing.partner(branch))];
    }

    /**
     * Whether each local that is live at a stretch's outer label holds one variable from the first branch to that label
     * on. Its value is then in the same place however the stretch is left.
     */
    boolean exitsAgree(int start, int length, int exit) {
        long wanted = liveAtTarget(start + exit);
        for (int position = start + exit; position < start + length; position++) {
            if (listing.at[position].writesLocal()
                    && (local(position) & wanted) != 0
                    && anchors[position] < start
                    && previous[position] >= start) {
                return false;
            }
        }
        return true;
    }

    /** The set that holds just this access's local; empty if that has no bit. */
    long local(int access) {
        return bits[access] == NONE ? 0 : 1L << bits[access];
    }

    /** The access of the same local before this one, or {@link #NONE}. */
    int previous(int access) {
        return previous[access];
    }

    /** In a stretch that starts here or earlier, the access belongs to the variable of the {@link #previous} one. */
    int anchor(int access) {
        return anchors[access];
    }

    /** Whether the variable that this access starts needs the value that its local has before the stretch. */
    boolean needsEarlierValue(int access, int start) {
        return !listing.at[access].writesLocal() || (previous[access] < start && (live[start] & local(access)) != 0);
    }

    private void linkAccesses(int start, int end, int localCount) {
        int[] last = new int[localCount];
        byte[] numbers = new byte[localCount];
        Arrays.fill(last, NONE);
        Arrays.fill(numbers, (byte) NONE);
        for (int position = start, count = 0; position < end && count < Long.SIZE; position++) {
            Instruction instruction = listing.at[position];
            if (instruction.writesLocal() && numbers[instruction.index()] == NONE) {
                numbers[instruction.index()] = (byte) count++;
            }
        }
        for (int position = start; position < end; position++) {
            Instruction instruction = listing.at[position];
            if (instruction.namesLocal()) {
                bits[position] = numbers[instruction.index()];
                previous[position] = last[instruction.index()];
                anchors[position] = previous[position];
                last[instruction.index()] = position;
            }
        }
    }

    /** Goes backwards from before the function's last {@code end}, and tells whether no loop has learnt anything. */
    private boolean sweep(int start, int end, boolean assumesAllLive) {
        boolean isSettled = true;
        long now = 0;
        for (int position = end - 2; position >= start; position--) {
            Opcode opcode = listing.at[position].opcode();
            switch (opcode) {
                case LOCAL_GET -> now |= local(position);
                case LOCAL_SET, LOCAL_TEE -> {
                    now &= ~local(position);
                    anchors[position] = Math.min(previous[position], tyingBlock(local(position)));
                }
                case END -> enterBlock(listing.partner(position), now, assumesAllLive);
                case ELSE -> {
                    liveOtherwise.set(openers.size() - 1, now);
                    now = liveAtLabel.topLong();
                }
                case BLOCK, LOOP, IF -> {
                    openers.popInt();
                    liveAtLabel.popLong();
                    now |= liveOtherwise.popLong();
                    isSettled &= opcode != Opcode.LOOP || now == live[position];
                }
                case BR -> now = liveAtLabel(listing.at[position].index());
                case BR_IF -> now |= liveAtLabel(listing.at[position].index());
                case BR_TABLE -> {
                    now = 0;
                    for (int label : listing.labels(position)) {
                        now |= liveAtLabel(label);
                    }
                }
                default -> now = opcode.has(Traits.TERMINATES) ? 0 : now;
            }
            live[position] = now;
        }
        return isSettled;
    }

    private void enterBlock(int opener, long liveAfter, boolean assumesAllLive) {
        Opcode opcode = listing.at[opener].opcode();
        openers.add(opener);
        liveAtLabel.add(opcode != Opcode.LOOP ? liveAfter : assumesAllLive ? -1 : live[opener]);
        liveOtherwise.add(opcode == Opcode.IF ? liveAfter : 0);
    }

    private long liveAtLabel(int label) {
        return label < openers.size() ? liveAtLabel.peekLong(label) : 0;
    }

    private int tyingBlock(long local) {
        for (int label = 0; label < openers.size(); label++) {
            if (label == MAX_UNTIED_BLOCKS
                    || ((liveAtLabel.peekLong(label) | liveOtherwise.peekLong(label)) & local) != 0) {
                return openers.peekInt(label);
            }
        }
        return NONE;
    }
}
