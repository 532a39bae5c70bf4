package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.wasm.code.Code;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Optimises a program's functions in parallel. Each is in SSA form only while a worker has it. */
public final class Optimizer {
    private Optimizer() {}

    /** The names that {@link Options#skipped} takes. */
    public static List<String> passNames() {
        List<String> names = new ArrayList<>();
        for (Pipeline.Step step : Pipeline.STEPS) {
            names.add(step.name());
        }
        for (List<Pipeline.ProgramStep> table : List.of(Pipeline.BEFORE, Pipeline.AFTER)) {
            for (Pipeline.ProgramStep step : table) {
                names.addFirst(step.name());
            }
        }
        return names;
    }

    /** The names that {@link Options#printAfter} takes: the passes, and the step that builds SSA. */
    public static List<String> printableNames() {
        List<String> names = passNames();
        names.addFirst(FunctionOptimizer.LIFT);
        return names;
    }

    /**
     * Replaces the code of the program's functions. The result does not depend on the number of threads.
     *
     * @param codecs makes a codec for each thread
     */
    public static Statistics run(Program program, Supplier<BodyCodec> codecs, Options options) {
        Compilation compilation =
                new Compilation(program, new Goal(options.level(), program.features()), options.threads(), codecs);
        run(Pipeline.BEFORE, compilation, options);
        Statistics statistics = optimiseFunctions(program, codecs, options);
        run(Pipeline.AFTER, compilation, options);
        return statistics;
    }

    private static void run(List<Pipeline.ProgramStep> steps, Compilation compilation, Options options) {
        for (Pipeline.ProgramStep step : steps) {
            if (step.levels().contains(options.level()) && !options.skipped().contains(step.name())) {
                step.pass().run(compilation);
            }
        }
    }

    private static Statistics optimiseFunctions(Program program, Supplier<BodyCodec> codecs, Options options) {
        int[] order = options.level() == Level.O0 ? new int[0] : largestFirst(program);
        String[] dumps = new String[program.functions().size()];
        List<FunctionOptimizer> workers = new ArrayList<>();
        Workers.forEachWithState(order.length, options.threads(), () -> {
            FunctionOptimizer worker = new FunctionOptimizer(program, codecs.get(), options);
            workers.add(worker);
            return task -> dumps[order[task]] = worker.optimize(order[task]);
        });
        for (String dump : dumps) {
            if (dump != null && !dump.isEmpty()) {
                options.dump().accept(dump);
            }
        }
        return FunctionOptimizer.total(workers);
    }

    /** Starting with the largest lets the threads finish together. */
    private static int[] largestFirst(Program program) {
        LongArrayList keys = new LongArrayList();
        for (int index = 0; index < program.functions().size(); index++) {
            Code code = program.functions().get(index).code();
            if (code != null) {
                keys.add((long) -code.bytes().length() << Integer.SIZE | index);
            }
        }
        LongArrays.quickSort(keys.elements(), 0, keys.size());
        int[] order = new int[keys.size()];
        for (int i = 0; i < order.length; i++) {
            order[i] = (int) keys.getLong(i);
        }
        return order;
    }
}
