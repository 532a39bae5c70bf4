package dev.sinter.x64;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.opt.Options;
import dev.sinter.wasm.code.Code;
import dev.sinter.x64.emit.FunctionCode;
import dev.sinter.x64.emit.ImageBuilder;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.prepare.FrontEnd;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes a validated program to an image. The result does not depend on the number of threads. */
public final class NativeCompiler {
    /** An image, and the time that each pass took on all threads together. */
    public record Result(Image image, Map<String, Long> nanoseconds) {}

    private NativeCompiler() {}

    /** The phases that {@link Options#printAfter} takes here, besides the optimiser's. */
    public static List<String> printableNames() {
        return FunctionCompiler.PRINTABLE;
    }

    /** Uses the program up. */
    public static Result compile(Program program, Settings settings) {
        return compile(program, settings, 1);
    }

    /** The same, for an image that is cut into this many partitions. */
    public static Result compile(Program program, Settings settings, int partitions) {
        Map<String, Long> nanoseconds = new LinkedHashMap<>();
        FrontEnd front = FrontEnd.optimise(program, settings, nanoseconds);
        ModulePlan plan = new ModulePlan(program, settings);
        FunctionCode[] functions = new FunctionCode[plan.symbolCount()];
        String[] dumps = new String[functions.length];
        int[] order = largestFirst(program, functions.length);
        List<FunctionCompiler> workers = new ArrayList<>();
        Workers.forEachWithState(order.length, settings.options().threads(), () -> {
            FunctionCompiler worker = new FunctionCompiler(program, settings, front, plan);
            workers.add(worker);
            return position -> {
                functions[order[position]] = worker.compile(order[position]);
                dumps[order[position]] = worker.dump();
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
        Image image = ImageBuilder.build(Arrays.asList(functions), plan, front.origins(), partitions);
        return new Result(image, nanoseconds);
    }

    private static int[] largestFirst(Program program, int symbolCount) {
        int[] symbols = new int[symbolCount];
        Arrays.setAll(symbols, symbol -> symbol);
        int[] sizes = new int[symbolCount];
        for (int function = 0; function < program.functions().size(); function++) {
            Code code = program.functions().get(function).code();
            sizes[function] = code == null ? 0 : code.bytes().length();
        }
        IntArrays.stableSort(symbols, (a, b) -> Integer.compare(sizes[b], sizes[a]));
        return symbols;
    }
}
