package dev.sinter.opt;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.ProgressListener;
import dev.sinter.ir.program.Workers;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.wasm.code.Code;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * What a pass over the whole program works with. All of the program's code is valid.
 *
 * @param codecs makes a codec for one thread
 */
public record Compilation(
        Program program, Goal goal, int threads, Supplier<BodyCodec> codecs, ProgressListener progress) {
    /** About how much code goes through a pass before the JVM has compiled that. */
    private static final int WARM_UP_BYTES = 400_000;

    /** Work on one function, with the thread's own codec. */
    public interface Task {
        void run(int function, Code code, BodyCodec codec);
    }

    /** Runs a task on each function that has code, in parallel. A failure names the pass and the function. */
    public void forEachFunction(String pass, Task task) {
        int[] order = workOrder();
        IntConsumer done = progress.overFunctions(pass, program);
        Workers.forEachWithState(order.length, threads, () -> {
            BodyCodec codec = codecs.get();
            CodeWalk.Visitor visitor = (function, code) -> task.run(function, code, codec);
            return position -> {
                run(pass, order[position], visitor);
                done.accept(order[position]);
            };
        });
    }

    private void run(String pass, int function, CodeWalk.Visitor visitor) {
        try {
            CodeWalk.visit(program, function, visitor);
        } catch (CodeWalk.Fault fault) {
            throw new PassFailure(pass, fault);
        }
    }

    /**
     * The functions that have code. The largest come early, so that the threads finish together. The smallest come
     * before even those, since a loop that begins in the JVM's interpreter mostly ends there.
     */
    int[] workOrder() {
        LongArrayList keys = new LongArrayList();
        long total = 0;
        for (int index = 0; index < program.functions().size(); index++) {
            Code code = program.functions().get(index).code();
            if (code != null) {
                keys.add((long) code.bytes().length() << Integer.SIZE | index);
                total += code.bytes().length();
            }
        }
        LongArrays.quickSort(keys.elements(), 0, keys.size());
        int[] order = new int[keys.size()];
        int next = 0;
        for (long left = Math.min(WARM_UP_BYTES, total / 2); left > 0; next++) {
            order[next] = (int) keys.getLong(next);
            left -= keys.getLong(next) >> Integer.SIZE;
        }
        for (int largest = order.length - 1; next < order.length; largest--) {
            order[next++] = (int) keys.getLong(largest);
        }
        return order;
    }
}
