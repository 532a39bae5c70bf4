package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * The order in which {@link Workers} best take functions. The largest come early, so that the threads finish together.
 * The smallest come before even those, since a loop that begins in the JVM's interpreter mostly ends there.
 */
public final class WorkOrder {
    /** About how much code goes through a pass before the JVM has compiled that. */
    private static final int WARM_UP_BYTES = 400_000;

    private WorkOrder() {}

    /** Orders the numbers below a count. Those beyond the program's functions stand for tasks that are small. */
    public static int[] of(Program program, int count) {
        long[] keys = new long[count];
        long total = 0;
        for (int task = 0; task < count; task++) {
            Code code = task < program.functions().size()
                    ? program.functions().get(task).code()
                    : null;
            long size = code == null ? 0 : code.bytes().length();
            keys[task] = size << Integer.SIZE | task;
            total += size;
        }
        LongArrays.quickSort(keys);
        int[] order = new int[count];
        int next = 0;
        for (long left = Math.min(WARM_UP_BYTES, total / 2); left > 0; next++) {
            order[next] = (int) keys[next];
            left -= keys[next] >> Integer.SIZE;
        }
        for (int largest = count - 1; next < count; largest--) {
            order[next++] = (int) keys[largest];
        }
        return order;
    }
}
