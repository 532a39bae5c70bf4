package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns assignable variables into SSA values, for a body with reducible control flow whose blocks are all reachable.
 * The caller fills one block at a time, reading and writing variables as it goes, and calls {@link #finish} when the
 * graph is whole. A variable is zero until it is written.
 *
 * <p>A read that its own block cannot answer gets a placeholder. At the end, each variable's values are carried
 * forwards over just the blocks where it is live. A block gets a parameter where its predecessors disagree, and a loop's
 * header where the loop writes the variable. That is pruned SSA, in time proportional to the live ranges.
 */
public final class Variables {
    private static final int NONE = Body.NONE;

    /** An argument takes memory, and every later pass visits it. */
    private static final int STEPS_PER_ARGUMENT = 8;

    /** What one block does with one variable. */
    private static final class Access {
        final int block;
        final @Nullable Access earlier;
        int placeholder = NONE;
        int written = NONE;

        Access(int block, @Nullable Access earlier) {
            this.block = block;
            this.earlier = earlier;
        }
    }

    private final Body body;
    private final IntArrayList types = new IntArrayList();
    private @Nullable Access[] latest = new Access[16];

    /** Whether the variable has a placeholder. */
    private boolean[] isAwaited = new boolean[16];

    public Variables(Body body) {
        this.body = body;
    }

    /** A new variable. They are numbered from zero. */
    public int declare(int type) {
        if (types.size() == latest.length) {
            latest = Arrays.copyOf(latest, 2 * latest.length);
            isAwaited = Arrays.copyOf(isAwaited, latest.length);
        }
        types.add(type);
        return types.size() - 1;
    }

    public int read(int block, int variable) {
        Access access = access(block, variable);
        if (access.written != NONE) {
            return access.written;
        }
        if (access.placeholder == NONE) {
            access.placeholder = body.create(Opcode.PARAMETER, types.getInt(variable), 0, 0, 0);
            isAwaited[variable] = true;
        }
        return access.placeholder;
    }

    public void write(int block, int variable, int value) {
        access(block, variable).written = value;
    }

    private Access access(int block, int variable) {
        Access access = latest[variable];
        if (access == null || access.block != block) {
            access = new Access(block, access);
            latest[variable] = access;
        }
        return access;
    }

    /** Adds the block parameters and replaces every placeholder. */
    public void finish() {
        Resolver resolver = null;
        for (int variable = 0; variable < types.size(); variable++) {
            if (isAwaited[variable]) {
                resolver = resolver == null ? new Resolver() : resolver;
                resolver.resolve(variable);
            }
        }
        if (resolver != null) {
            resolver.substitution.apply();
        }
    }

    /** The state for one variable at a time. A loop writes it if the loop's stamp is current. */
    private final class Resolver {
        final Substitution substitution = new Substitution(body);
        private final ControlFlow flow = body.flow();
        private final Loops loops = flow.loops();
        private final int[] loopStamps = new int[body.blockCount()];
        private final int[] valuesIn = new int[body.blockCount()];
        private final int[] valuesOut = new int[body.blockCount()];
        private final int[] pending = new int[body.blockCount()];
        private final Budget budget = new Budget(body);
        private final LiveBlocks live = new LiveBlocks(body, budget);
        private int stamp;

        void resolve(int variable) {
            stamp++;
            for (Access access = latest[variable]; access != null; access = access.earlier) {
                if (access.written != NONE) {
                    noteWrite(access.block, access.written);
                }
            }
            for (Access access = latest[variable]; access != null; access = access.earlier) {
                if (access.placeholder != NONE) {
                    live.addReader(access.block);
                }
            }
            propagate(types.getInt(variable));
            for (Access access = latest[variable]; access != null; access = access.earlier) {
                if (access.placeholder != NONE) {
                    substitution.replace(access.placeholder, valuesIn[access.block]);
                }
            }
        }

        private void noteWrite(int block, int value) {
            live.addWriter(block);
            valuesOut[block] = value;
            for (int loop = loops.innermost(block); loop != NONE && loopStamps[loop] != stamp; ) {
                loopStamps[loop] = stamp;
                loop = loops.parent(loop);
            }
        }

        private void propagate(int type) {
            int merges = 0;
            for (int i = 0, count = live.sort(); i < count; i++) {
                int block = live.get(i);
                int value = block == Body.ENTRY ? initialValue(type) : agreedValue(block);
                if (value == NONE) {
                    value = body.addParameter(block, type);
                    pending[merges++] = block;
                }
                valuesIn[block] = value;
                if (!live.isWriter(block)) {
                    valuesOut[block] = value;
                }
            }
            live.clear();
            while (merges > 0) {
                int block = pending[--merges];
                budget.spend((long) STEPS_PER_ARGUMENT * flow.predecessorCount(block));
                for (int i = 0; i < flow.predecessorCount(block); i++) {
                    body.addArgument(flow.incomingEdge(block, i), valuesOut[flow.predecessor(block, i)]);
                }
            }
        }

        private int initialValue(int type) {
            int zero = Constants.zero(body, type);
            body.insertBefore(body.first(Body.ENTRY), zero);
            return zero;
        }

        /** The value that every path brings to the block, or NONE. */
        private int agreedValue(int block) {
            if (loopStamps[block] == stamp) {
                return NONE;
            }
            int value = valuesOut[flow.predecessor(block, 0)];
            for (int i = flow.predecessorCount(block) - 1; i > 0; i--) {
                int predecessor = flow.predecessor(block, i);
                if (valuesOut[predecessor] != value && flow.rank(predecessor) < flow.rank(block)) {
                    return NONE;
                }
            }
            return value;
        }
    }
}
