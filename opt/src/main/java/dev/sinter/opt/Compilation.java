package dev.sinter.opt;

import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.ProgressListener;
import dev.sinter.ir.program.WorkOrder;
import dev.sinter.ir.program.Workers;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.wasm.code.Code;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * What a pass over the whole program works with. All of the program's code is valid.
 *
 * @param codecs makes a codec for one thread
 */
public record Compilation(
        Program program, Goal goal, int threads, Supplier<BodyCodec> codecs, ProgressListener progress) {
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
            throw Blame.on(pass, fault.subject(), fault);
        }
    }

    int[] workOrder() {
        return WorkOrder.of(program, program.functions().size());
    }
}
