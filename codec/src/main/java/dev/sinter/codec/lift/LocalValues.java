package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Variables;
import java.util.Arrays;

/**
 * The values of locals, and of the variables that carry values to labels.
 *
 * <p>Most reads are answered at once, by the variable's latest write or read. That is right if its block dominates the
 * reader's and no loop has been opened since that is still open. Earlier writes then reach the reader only through that
 * block, and so do later ones, by the back edge of a loop around both. Other reads are left to {@link Variables}.
 */
final class LocalValues {
    private static final int NONE = Body.NONE;

    // The fields of each variable: its latest write, and the latest read since then that was left open.

    private static final int WRITTEN = 0;
    private static final int WRITER = 1;
    private static final int READ = 2;
    private static final int READER = 3;
    private static final int FIELDS = 4;

    private final Variables variables;
    private final OpenBlocks open;
    private int[] latest = new int[16 * FIELDS];

    /** The header of the innermost open loop, or the entry. */
    private int loop = Body.ENTRY;

    LocalValues(Body body, OpenBlocks open) {
        this.variables = new Variables(body);
        this.open = open;
    }

    int declare(int type) {
        int variable = variables.declare(type);
        if (FIELDS * variable == latest.length) {
            latest = Arrays.copyOf(latest, 2 * latest.length);
        }
        latest[FIELDS * variable + WRITER] = NONE;
        latest[FIELDS * variable + READER] = NONE;
        return variable;
    }

    int loop() {
        return loop;
    }

    void setLoop(int header) {
        loop = header;
    }

    int read(int block, int variable) {
        int base = FIELDS * variable;
        if (reaches(latest[base + WRITER])) {
            return latest[base + WRITTEN];
        }
        if (!reaches(latest[base + READER])) {
            latest[base + READ] = variables.read(block, variable);
            latest[base + READER] = block;
        }
        return latest[base + READ];
    }

    private boolean reaches(int block) {
        return block >= loop && open.contains(block);
    }

    void write(int block, int variable, int value) {
        variables.write(block, variable, value);
        int base = FIELDS * variable;
        latest[base + WRITTEN] = value;
        latest[base + WRITER] = block;
        latest[base + READER] = NONE;
    }

    void finish() {
        variables.finish();
    }
}
