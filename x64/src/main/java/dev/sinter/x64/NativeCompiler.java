package dev.sinter.x64;

import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.WorkOrder;
import dev.sinter.ir.program.Workers;
import dev.sinter.opt.Options;
import dev.sinter.x64.emit.FunctionCode;
import dev.sinter.x64.emit.ImageBuilder;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.instrument.Instrumentation;
import dev.sinter.x64.instrument.Workpiece;
import dev.sinter.x64.prepare.FrontEnd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** Takes a validated program to an image. The result does not depend on the number of threads. */
public final class NativeCompiler {
    /** An image, and the time that each pass took on all threads together. */
    public record Result(Image image, Map<String, Long> nanoseconds) {}

    private final Program program;
    private final Settings settings;
    private final Map<String, Long> nanoseconds = new LinkedHashMap<>();
    private final FrontEnd front;
    private final ModulePlan plan;
    private final FunctionCode[] functions;

    private NativeCompiler(Program program, Settings settings) {
        this.program = program;
        this.settings = settings;
        front = Blame.phase("prepare", () -> FrontEnd.optimise(program, settings, nanoseconds));
        plan = Blame.phase("plan", () -> new ModulePlan(program, settings));
        functions = new FunctionCode[plan.symbolCount()];
    }

    /** The phases that {@link Options#printAfter} takes here, besides the optimiser's. */
    public static List<String> printableNames() {
        return FunctionCompiler.printableNames();
    }

    /** Uses the program up. */
    public static Result compile(Program program, Settings settings) {
        return compile(program, settings, 1);
    }

    /** The same, for an image that is cut into this many partitions. */
    public static Result compile(Program program, Settings settings, int partitions) {
        return new NativeCompiler(program, settings).compile(partitions);
    }

    private Result compile(int partitions) {
        Instrumentation added = settings.isInstrumented()
                ? Blame.phase("instrument", () -> new Instrumentation(program, settings.probes()))
                : null;
        if (added == null) {
            forEachSymbol((worker, symbol) -> functions[symbol] = worker.emit(worker.allocate()));
        } else if (settings.passes().isEmpty()) {
            forEachSymbol((worker, symbol) -> functions[symbol] = worker.emit(worker.weave(added, worker.open(added))));
        } else {
            compileAroundPasses(added);
        }
        Image image = Blame.phase(
                "image", () -> ImageBuilder.build(Arrays.asList(functions), plan, front.origins(), partitions, added));
        return new Result(image, nanoseconds);
    }

    /** Machine passes see the whole program, so here alone all functions are held between two phases. */
    private void compileAroundPasses(Instrumentation added) {
        Workpiece[] pieces = new Workpiece[functions.length];
        forEachSymbol((worker, symbol) -> pieces[symbol] = worker.open(added));
        List<Workpiece> defined = Arrays.asList(pieces)
                .subList(program.importedFunctionCount(), program.functions().size());
        long start = System.nanoTime();
        // What a pass throws is its author's to see, so no phase is blamed.
        added.run(settings.passes(), defined);
        nanoseconds.put("machine passes", System.nanoTime() - start);
        forEachSymbol((worker, symbol) -> functions[symbol] = worker.emit(worker.weave(added, pieces[symbol])));
    }

    private void forEachSymbol(ObjIntConsumer<FunctionCompiler> step) {
        String[] dumps = new String[functions.length];
        int[] order = WorkOrder.of(program, functions.length);
        List<FunctionCompiler> workers = new ArrayList<>();
        IntConsumer done = settings.options().progress().overFunctions("compile", program);
        Workers.forEachWithState(order.length, settings.options().threads(), () -> {
            FunctionCompiler worker = new FunctionCompiler(program, settings, front, plan);
            workers.add(worker);
            return position -> {
                int symbol = order[position];
                dumps[symbol] = worker.take(symbol, step);
                if (symbol < program.functions().size()) {
                    done.accept(symbol);
                }
            };
        });
        for (FunctionCompiler worker : workers) {
            worker.addTimesTo(nanoseconds);
        }
        for (String dump : dumps) {
            if (!dump.isEmpty()) {
                settings.options().dump().accept(dump);
            }
        }
    }
}
